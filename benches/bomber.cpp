// The Bomberman Game as a contest player would write it: two detonations on rows of text.
#include <iostream>
#include <string>
#include <vector>

using Board = std::vector<std::string>;

static Board detonate(const Board& bombs) {
  int rows = bombs.size(), cols = bombs[0].size();
  Board next(rows, std::string(cols, 'O'));
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < cols; c++) {
      if (bombs[r][c] != 'O') continue;
      next[r][c] = '.';
      if (r > 0) next[r - 1][c] = '.';
      if (r + 1 < rows) next[r + 1][c] = '.';
      if (c > 0) next[r][c - 1] = '.';
      if (c + 1 < cols) next[r][c + 1] = '.';
    }
  return next;
}

int main() {
  std::ios::sync_with_stdio(false);
  int rows, cols;
  long long seconds;
  std::cin >> rows >> cols >> seconds;
  Board board(rows);
  for (auto& row : board) std::cin >> row;
  if (seconds > 1 && seconds % 2 == 0) board.assign(rows, std::string(cols, 'O'));
  else if (seconds % 4 == 3) board = detonate(board);
  else if (seconds > 1) board = detonate(detonate(board));
  for (const auto& row : board) std::cout << row << '\n';
}
