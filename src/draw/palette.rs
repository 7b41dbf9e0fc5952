//! Colours that colour-blind readers can tell apart: Okabe and Ito's, and a ramp of one direction.

pub type Colour = [u8; 3];

pub const PAPER: Colour = [250, 250, 247];
pub const WHITE: Colour = [255; 3];
pub const GREEN: Colour = [0, 158, 115];
pub const PINK: Colour = [204, 121, 167];
pub const GREY: Colour = [176, 176, 176];
pub const INK: Colour = [40, 40, 46];
pub const BLUE: Colour = [0, 114, 178];
pub const ORANGE: Colour = [230, 159, 0];
pub const VERMILION: Colour = [213, 94, 0];
const HUES: [Colour; 7] = [BLUE, ORANGE, GREEN, PINK, [86, 180, 233], VERMILION, [240, 228, 66]];

/// `percent` of the way from one colour to another.
pub fn mix(from: Colour, to: Colour, percent: u32) -> Colour {
    std::array::from_fn(|i| {
        ((u32::from(from[i]) * (100 - percent) + u32::from(to[i]) * percent) / 100) as u8
    })
}

/// The colour for text on another.
pub fn ink_on([red, green, blue]: Colour) -> Colour {
    let lightness = 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue);
    if lightness > 1300 { INK } else { WHITE }
}

/// One of 21 colours, neighbours in the order being far apart.
pub fn category(index: u64) -> Colour {
    let hue = HUES[(index % 7) as usize];
    [hue, mix(hue, INK, 45), mix(hue, PAPER, 50)][(index / 7 % 3) as usize]
}

/// From light to dark, in 101 steps.
pub fn heat(value: u64, most: u64) -> Colour {
    match (u128::from(value) * 100 / u128::from(most.max(1))) as u32 {
        percent @ ..50 => mix(PAPER, [86, 180, 233], 2 * percent),
        percent => mix([86, 180, 233], [8, 40, 96], 2 * (percent - 50)),
    }
}

/// Zero is empty, and the other numbers take turns among the colours.
pub fn number(value: crate::Value) -> Colour {
    if value == 0 { PAPER } else { category((value - 1).rem_euclid(21) as u64) }
}

/// The usual characters have fixed colours, and the others follow their codes.
pub fn character(cell: u8) -> Colour {
    match cell {
        b'.' | b' ' | b'0' => PAPER,
        b'#' | b'-' => INK,
        b'+' => GREY,
        b'o' | b'O' => BLUE,
        b'x' | b'X' => ORANGE,
        _ => category(u64::from(cell) + 5),
    }
}
