"""Times HiGHS on one linear program, and prints its optimum and the processor seconds.

The file holds doubles: the numbers of rows and columns; then the rows' totals, the
columns' scores, and each entry's row, column and coefficient. Forbidden columns are left out.
"""

import sys
import time

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import coo_matrix


def main(path: str, seconds: float) -> None:
    data = np.fromfile(path)
    rows, columns = int(data[0]), int(data[1])
    totals, scores, entries = np.split(data[2:], [rows, rows + columns])
    row, column, coefficient = entries.reshape(-1, 3).T
    matrix = coo_matrix((coefficient, (row.astype(int), column.astype(int))), (rows, columns))
    allowed = np.isfinite(scores)
    matrix = matrix.tocsc()[:, allowed]
    start = time.process_time()
    result = linprog(
        -scores[allowed], A_eq=matrix, b_eq=totals, method="highs", options={"time_limit": seconds}
    )
    print(-result.fun if result.status == 0 else "nan", time.process_time() - start)


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]))
