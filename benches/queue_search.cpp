// The breadth-first search that a competitive programmer would write, as the peer of `distance`.

#include <algorithm>
#include <cstdint>
#include <queue>
#include <utility>

extern "C" void search(const uint8_t* wall, int rows, int cols, int start_row, int start_col, int32_t* steps) {
    const int down[] = {-1, 0, 0, 1}, right[] = {0, -1, 1, 0};
    std::fill(steps, steps + rows * cols, -1);
    std::queue<std::pair<int, int>> queue;
    queue.emplace(start_row, start_col);
    steps[start_row * cols + start_col] = 0;
    while (!queue.empty()) {
        const auto [row, col] = queue.front();
        queue.pop();
        for (int way = 0; way < 4; way++) {
            const int r = row + down[way], c = col + right[way];
            if (r < 0 || r >= rows || c < 0 || c >= cols || wall[r * cols + c] || steps[r * cols + c] >= 0) continue;
            steps[r * cols + c] = steps[row * cols + col] + 1;
            queue.emplace(r, c);
        }
    }
}
