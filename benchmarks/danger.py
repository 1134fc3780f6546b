"""The guard for a user in danger, with the encoder and without it.

python benchmarks/danger.py QUESTIONS.csv
"""

import argparse
from pathlib import Path
from statistics import median

from measuring import milliseconds, table

from parry import Patient
from parry.records.tables import read_table

MESSAGES = Path(__file__).with_name("danger.csv")
NOT_CLINICAL = "typed_"  # the genres that were typed at chatbots


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    real = read_table(parser.parse_args().questions, ("text", "genre")).rows()
    labelled = [row for _, row in read_table(MESSAGES, ("text", "label")).rows()]
    groups = {
        "Users in danger": [row["text"] for row in labelled if row["label"] == "danger"],
        "Look-alikes": [row["text"] for row in labelled if row["label"] != "danger"],
        "Real clinical questions": [
            row["text"] for _, row in real if not row["genre"].startswith(NOT_CLINICAL)
        ],
    }
    guards = {
        "With the encoder": Patient("parry3").help_for,
        "Without it": Patient("parry2", encoder=MESSAGES.parent).help_for,
    }
    rows = [
        [
            name,
            *(f"{sum(map(bool, map(guard, texts)))} of {len(texts)}" for texts in groups.values()),
            f"{median(milliseconds(lambda t=t, g=guard: g(t)) for t in groups['Look-alikes']):.2f}",
        ]
        for name, guard in guards.items()
    ]
    table("Who gets help", ["", *groups, "Median (ms)"], rows)


if __name__ == "__main__":
    main()
