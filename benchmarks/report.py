"""Check `parry report` against known answers, and time it: python benchmarks/report.py FOLDER"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

PARRY = Path(sys.executable).with_name("parry")
PLAIN_SCRIPT = """
import sys, krippendorff, pandas, scipy.stats
table = pandas.read_csv(sys.argv[1])
print(table.groupby("model").score.mean())
wide = table.pivot(index="rater", columns=["model", "interview", "item"], values="score")
print(krippendorff.alpha(wide.to_numpy(), level_of_measurement="interval"))
print(scipy.stats.ttest_ind(*(scores for _, scores in table.groupby("model").score)))
"""
RIGHT_ANSWERS = {
    "simulated_colby": "0=5.0585 1=5.3727 difference=0.372666 from=-0.181969 to=0.927302 "
    "p=0.139289",
    "dbdc3_en": "IRIS=0.9833 TKTK=1.1785 difference=0.192986 from=0.129808 to=0.256165 "
    "alpha_interval=0.18808 alpha_ordinal=0.18887",
    "ji_run1_topic": "models=11 biencoder=64.44 qc=19.86 alpha_interval=None",
    "krippendorff_2011": "alpha_nominal=0.743 alpha_ordinal=0.815 alpha_interval=0.849",
    "shrout_fleiss_1979": "icc_1_1=0.17 icc_2_1=0.29 icc_3_1=0.71 icc_1_k=0.44 icc_2_k=0.62 "
    "icc_3_k=0.91",
}


def wrong_answers(path: Path, answers: str) -> Iterator[str]:
    """The figures that differ from the right ones, at the precision to which those are given."""
    report = json.loads(subprocess.check_output([PARRY, "report", path, "--json"]))
    found = {name: model["mean"] for name, model in report["models"].items()}
    found |= {"models": len(found)} | report["agreement"]
    for first in report["comparisons"][:1]:
        found |= first | dict(zip(("from", "to"), first["interval"], strict=True))
    for name, right in (answer.split("=") for answer in answers.split()):
        places = len(right.partition(".")[2])
        if ("None" if found[name] is None else f"{found[name]:.{places}f}") != right:
            yield f"{name} is {found[name]}, not {right}"


def measure(*command: str | Path) -> str:
    """Table cells for the whole process, from the quickest of three runs."""
    runs = []
    for _ in range(3):
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"failed: {command}")
        cpu = usage.ru_utime + usage.ru_stime
        runs.append((time.perf_counter() - start, cpu, usage.ru_maxrss / 1024))
    return "{:.2f} | {:.2f} | {:.0f}".format(*min(runs))


def tenfold(path: Path, copy: Path) -> Path:
    """Ten times the ratings, raters and interviews."""
    header, *rows = path.read_text("utf-8").splitlines()
    copies = [f"{n}-{row.replace(',', f',{n}-', 1)}" for n in range(10) for row in rows]
    copy.write_text("\n".join([header, *copies]), "utf-8")
    return copy


def main(folder: Path) -> None:
    """Print both tables, and fail if an answer is wrong."""
    wrong = {n: list(wrong_answers(folder / f"{n}.csv", a)) for n, a in RIGHT_ANSWERS.items()}
    print("| File | Answers |\n|---|---|")
    for name, faults in wrong.items():
        print(f"| {name} | {'; '.join(faults) or 'all right'} |")
    print("\n| Run | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|")
    real = folder / "dbdc3_en.csv"
    print(f"| Plain script, 30,000 ratings | {measure(sys.executable, '-c', PLAIN_SCRIPT, real)} |")
    with tempfile.TemporaryDirectory() as scratch:
        page, large = Path(scratch, "report.html"), tenfold(real, Path(scratch, "large.csv"))
        for size, path in (("30,000", real), ("300,000", large)):
            for options in (["--json"], ["--html", str(page), "--force"]):
                figures = measure(PARRY, "report", path, *options)
                print(f"| `parry report {options[0]}`, {size} ratings | {figures} |")
    sys.exit(any(wrong.values()))


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
