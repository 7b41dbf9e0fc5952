import pytest
import torch
from model import Model
from selfplay import play
from train import loss
from weights import SHIPPED, decode, encode


@pytest.mark.parametrize("size", ["50", "64x9", "12x140"])
def test_the_float_model_agrees_with_the_rust_network(size):
    weights = SHIPPED.read_text()
    model = Model(decode(weights))
    for game in play(weights, boards=2, size=size, steps=100):
        # Values spread over several points in a beam. Rust rounds its matrices to 8 bits.
        assert game.centred(model(game) - game.value).std() < 0.45 < 2 < game.centred(game.value).std()
        assert (model(game) - game.value).abs().mean() < 1.5


def test_rust_agrees_on_exported_random_weights():
    torch.manual_seed(0)
    model = Model()
    (game,) = play(encode(model.rows()), steps=100)
    assert game.centred(model(game) - game.value).std() < 0.1 * game.centred(game.value - game.guess).std()


def test_weights_survive_loading_and_export():
    shipped = SHIPPED.read_text()
    assert encode(Model(decode(shipped)).rows()) == shipped
    rows = Model().rows()
    assert ((decode(encode(rows)) - rows).abs() <= rows.abs().amax(1, keepdim=True) / 2000).all()
    with pytest.raises(ValueError, match="another layout"):
        decode(shipped.replace("layout ", "layout 1"))


def test_the_loss_falls_on_a_game_that_is_repeated():
    torch.manual_seed(0)
    model = Model()
    (game,) = play(encode(model.rows()), size="20", steps=50)
    optimiser, before = torch.optim.Adam(model.parameters(), 0.001), loss(model, game, 15).item()
    for _ in range(30):
        optimiser.zero_grad()
        loss(model, game, 15).backward()
        optimiser.step()
    assert loss(model, game, 15) < 0.7 * before
