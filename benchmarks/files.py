"""Reading each format, and writing each export, report and project."""

import json
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.data import blobs, size_name
from benchmarks.measuring import Failed, Watch, best_of, duration, isolated, megabytes, print_table, verdict

_COLUMNS = 4
_WIDE_COLUMNS = 20_000
_FEW_ROWS = 10_000  # Some outputs are also timed on so few, which they draw or list in more detail.
_CAP_SECONDS = 120


def _write_workbook(frame, path):
    from cluster_gui.files.memory import as_table
    from cluster_gui.summary.tables import save_table

    save_table(as_table(frame), path)


def _write_matlab(frame, path):
    from scipy.io import savemat

    savemat(path, {"points": frame.to_numpy()})


def _write_arff(frame, path):
    attributes = "".join(f"@attribute {name} numeric\n" for name in frame)
    path.write_text(
        f"@relation points\n{attributes}@data\n{frame.to_csv(header=False, index=False)}", "utf-8"
    )


def _write_named(frame, path):
    frame.assign(名称=[f"样本{row}" for row in range(len(frame))]).to_csv(path, index=False, encoding="gbk")


# By file name: rows, and how to write such a file from a DataFrame.
READS = {
    "plain.csv": (5_000_000, lambda frame, path: frame.to_csv(path, index=False)),
    "wide.csv": (100, lambda frame, path: frame.to_csv(path, index=False)),
    "decimal-commas.csv": (
        1_000_000,
        lambda frame, path: frame.to_csv(path, index=False, sep=";", decimal=","),
    ),
    "names-in-gbk.csv": (1_000_000, _write_named),
    "tabs.tsv": (1_000_000, lambda frame, path: frame.to_csv(path, index=False, sep="\t")),
    "aligned.txt": (1_000_000, lambda frame, path: np.savetxt(path, frame, "%12.5f")),
    "packed.csv.gz": (1_000_000, lambda frame, path: frame.to_csv(path, index=False)),
    "weka.arff": (1_000_000, _write_arff),
    "records.json": (200_000, lambda frame, path: frame.to_json(path, orient="records")),
    "lines.jsonl": (200_000, lambda frame, path: frame.to_json(path, orient="records", lines=True)),
    "lists.json": (
        200_000,
        lambda frame, path: path.write_text(json.dumps(frame.to_numpy().tolist()), "utf-8"),
    ),
    "workbook.xlsx": (200_000, _write_workbook),
    "array.npy": (5_000_000, lambda frame, path: np.save(path, frame.to_numpy())),
    "arrays.npz": (5_000_000, lambda frame, path: np.savez(path, points=frame.to_numpy())),
    "matlab.mat": (5_000_000, _write_matlab),
}

# The flag of `cluster-gui run`, the suffix, rows and the algorithm.
WRITES = [
    ("labels", ".csv", 1_000_000, "kmeans"),
    ("labels", ".xlsx", 200_000, "kmeans"),
    *(
        ("image", suffix, rows, "kmeans")
        for suffix in (".png", ".svg", ".pdf")
        for rows in (10_000, 1_000_000)
    ),
    *(("report", suffix, rows, "kmeans") for suffix in (".html", ".docx") for rows in (20, 1_000_000)),
    *(("animation", ".gif", rows, "kmeans") for rows in (20, 100_000)),
    ("newick", ".nwk", 100_000, "agglomerative"),
    ("script", ".py", 100_000, "kmeans"),
    ("project", ".cgproj", 1_000_000, "kmeans"),
    ("project", ".cgproj", 100_000, "agglomerative"),
]


def report(plan):
    headings = ["Work", "Size", "File", "Time", "Memory", "Longest cancel gap"]
    with TemporaryDirectory() as folder:
        print_table("Reading", [*headings, "pandas.read_csv", "Within 2x"], _reads(plan, Path(folder)))
        print_table("Writing", headings, _writes(plan, Path(folder)))


def _reads(plan, folder):
    for name, (rows, _) in READS.items():
        if not plan.wants(f"read {name}"):
            continue
        path = folder / name
        timing = isolated(_make_file, path, plan.rows(rows)) or isolated(_time_read, path, plan.rows(rows))
        line = _line(f"read {name}", plan.rows(rows), path, timing)
        if name in ("plain.csv", "wide.csv") and not isinstance(timing, Failed):
            bare = isolated(_time_pandas, path)
            line += duration(bare), f"{verdict(timing.seconds <= 2 * bare)} ({timing.seconds / bare:.2f}x)"
        yield line
        path.unlink(missing_ok=True)


def _writes(plan, folder):
    for flag, suffix, full, algorithm in WRITES:
        name = f"{flag} {suffix}, {algorithm}" + (", few rows" if full <= _FEW_ROWS else "")
        path = folder / f"{flag}{suffix}"
        rows = plan.rows(full)
        if plan.wants(f"write {name}"):
            yield _line(f"write {name}", rows, path, isolated(_time_write, flag, path, rows, algorithm))
            if flag == "project":
                yield _line(f"open {name}", rows, path, isolated(_time_project, path))


def _line(name, rows, path, timing):
    if isinstance(timing, Failed):
        return name, size_name(rows, _columns(path)), "", timing
    size, gap = f"{path.stat().st_size / 1e6:.3g} MB", duration(timing.answer.longest_gap)
    return (
        name,
        size_name(rows, _columns(path)),
        size,
        duration(timing.seconds),
        megabytes(timing.memory),
        gap,
    )


def _watched(work):
    def once():
        watch = Watch(_CAP_SECONDS)
        watch.run(work)
        if not watch.finished:
            raise TimeoutError
        return watch

    return best_of(once, most=3, patience=4)


def _columns(path):
    return _WIDE_COLUMNS if path.stem == "wide" else _COLUMNS


def _frame(rows, columns=_COLUMNS):
    import pandas as pd

    return pd.DataFrame(blobs(rows, columns).round(5)).add_prefix("x")


def _make_file(path, rows):
    READS[path.name][1](_frame(rows, _columns(path)), path)


def _time_read(path, rows):
    from cluster_gui import read_table

    def read():
        assert len(read_table(path)) == rows

    return _watched(read)


def _time_pandas(path):
    import pandas as pd

    return best_of(partial(pd.read_csv, path), most=3, patience=4).seconds


def _time_write(flag, path, rows, algorithm):
    from cluster_gui.algorithms import find_algorithm
    from cluster_gui.cli.outputs import OUTPUTS
    from cluster_gui.cli.parser import parse
    from cluster_gui.files.memory import as_table
    from cluster_gui.workspace.clustering import cluster_document
    from cluster_gui.workspace.document import Document, View

    [output] = [each for each in OUTPUTS if each.name == flag]
    options = parse(["run", algorithm, "unread.csv", f"--{flag}", str(path)])
    write = output.prepare(options)
    document = Document(as_table(_frame(rows)), algorithm=find_algorithm(algorithm)(k=min(16, rows // 5)))
    return _watched(partial(write, path, cluster_document(document), View()))


def _time_project(path):
    from cluster_gui.workspace.project import load_project

    return _watched(partial(load_project, path))
