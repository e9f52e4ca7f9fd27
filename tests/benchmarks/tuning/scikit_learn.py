"""What the benchmarks of tuning need from scikit-learn.

`tables FOLDER` writes its bundled multi-class tables as CSV. `svm SCALING LABELS TRAIN TEST` tunes
a one-against-rest linear SVM for micro F1, on CSV files that end with LABELS columns of labels.
It prints the chosen C, the micro F1 on the test file, and the processor seconds.
"""

import csv
import sys
import time
from pathlib import Path

import numpy as np
from sklearn import datasets
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

GRIDS = {
    "standard": [3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1],
    "none": [0.03, 0.1, 0.3, 1, 3, 10],
}


def write_tables(folder: Path) -> None:
    for name in ("iris", "wine", "digits"):
        features, classes = getattr(datasets, f"load_{name}")(return_X_y=True)
        with open(folder / f"{name}.csv", "w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow([*(f"x{at}" for at in range(features.shape[1])), "class"])
            writer.writerows([*row, f"class-{label}"] for row, label in zip(features, classes))


def tune_svm(scaling: str, labels: int, train: str, test: str) -> None:
    (x, y), (test_x, test_y) = (
        np.hsplit(np.loadtxt(file, delimiter=",", skiprows=1), [-labels]) for file in (train, test)
    )
    steps = [("svm", OneVsRestClassifier(LinearSVC(dual=False)))]
    if scaling == "standard":
        steps.insert(0, ("scaler", StandardScaler(with_mean=np.count_nonzero(x) > x.size / 10)))
    search = GridSearchCV(
        Pipeline(steps),
        {"svm__estimator__C": GRIDS[scaling]},
        scoring="f1_micro",
        cv=KFold(5, shuffle=True, random_state=0),
    )
    start = time.process_time()
    search.fit(x, y)
    score = f1_score(test_y, search.predict(test_x), average="micro")
    print(search.best_params_["svm__estimator__C"], score, time.process_time() - start)


if __name__ == "__main__":
    if sys.argv[1] == "tables":
        write_tables(Path(sys.argv[2]))
    else:
        tune_svm(sys.argv[2], int(sys.argv[3]), sys.argv[4], sys.argv[5])
