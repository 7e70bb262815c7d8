"""Files with seeded damage: each ends in a sound table or a UserError. Set FUZZ_ROUNDS for more."""

import gzip
import io
import json
import os
import random
import zipfile

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
import tifffile
from PIL import Image

from cluster_gui import UserError, read_table
from cluster_gui.core.table import Layout, ReadOptions, Role
from cluster_gui.files.reading import blocks, describe, preview
from tests.files.reading.helpers import notes, saved
from tests.files.reading.writers import OCTAVE, packed, sav, xls, xlsb

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 40))
FRAME = pd.DataFrame({"名称": list("甲乙丙丁戊"), "x": [1.5, 2, None, 4e9, -5], "class": [1, 1, 2, 2, 2]})
POINTS = np.arange(12.0).reshape(6, 2)
PIXELS = np.arange(120, dtype=np.uint8).reshape(5, 6, 4)
SCRAPS = [
    *(bytes([byte]) for byte in b"\"',;\t \n\r#%[](){}:=-.e09\0\xff\\"),
    b"1e999",
    b"nan",
    "²，".encode(),
    b"9" * 30,
]


def photo(kind, mode, **options):
    return packed(lambda file: Image.fromarray(PIXELS).convert(mode).save(file, kind, **options))


def tiff(pixels, **options):
    return packed(lambda file: tifffile.imwrite(file, pixels, photometric="minisblack", **options))


SAMPLES = {
    "csv": lambda: FRAME.to_csv().encode(),
    "tsv": lambda: ("Title\n" + FRAME.to_csv(sep="\t", decimal=",") + "Total\t1\t2\t3").encode("utf-16"),
    "txt": lambda: FRAME.to_string().encode("gbk"),
    "dat": lambda: b"2\n,2001,2002\n1,2,3\n4,5,6\n",
    "gz": lambda: gzip.compress(FRAME.to_csv().encode(), mtime=0),
    "tab": lambda: b"n\tx\tk\ns\tc\td\nm\t\tc\na\t1\tp\nb\t2\tq\n",
    "arff": lambda: b"@relation r\n@attribute 'x' real\n@attribute k {a,b}\n@data\n{0 1,1 a}\n2,'b'\n",
    "json": lambda: FRAME.to_json(orient="split").encode(),
    "jsonl": lambda: b'{"a": [1, 2], "b": {"c": 3}}\n{"a": [4, 5], "b": {"c": 6}}',
    "py": lambda: b"X = np.array([[0, 0], # first\n [3, 8]])\nx1 = (1, 2)",
    "m": lambda: b"[1 2; 3 4]",
    "npy": lambda: packed(lambda file: np.save(file, POINTS)),
    "npz": lambda: packed(lambda file: np.savez(file, a=POINTS, b=POINTS[0])),
    "mat": lambda: packed(lambda file: scipy.io.savemat(file, {"a": POINTS, "b": "text"})),
    "xlsx": lambda: packed(lambda file: FRAME.to_excel(file, engine="xlsxwriter")),
    "ods": lambda: packed(lambda file: FRAME.to_excel(file, engine="odf")),
    "xls": lambda: xls({(row, column): value for (row, column), value in np.ndenumerate(POINTS)}),
    "xlsb": lambda: xlsb({(row, column): value for (row, column), value in np.ndenumerate(POINTS)}),
    "dense.arff": lambda: b"@relation r\n@attribute x real\n@attribute k {a,b}\n@data\n1,a % c\n2,'b',{2}\n",
    "libsvm": lambda: b"# made\n+1 1:0.5 3:2e3\n-1 qid:2 2:4 # two\n1,2 1:7\n",
    "octave": lambda: OCTAVE.encode(),
    "struct.mat": lambda: packed(
        lambda file: scipy.io.savemat(file, {"s": {"X": POINTS, "c": np.array([POINTS, "a"], object)}})
    ),
    "sparse.npz": lambda: packed(lambda file: scipy.sparse.save_npz(file, scipy.sparse.csr_array(POINTS))),
    "sav": lambda: sav(FRAME, variable_value_labels={"class": {1: "a", 2: "b"}}),
    "zsav": lambda: sav(FRAME, compress=True),
    "dta": lambda: packed(lambda file: FRAME.to_stata(file, version=118)),
    "old.dta": lambda: packed(lambda file: FRAME[["x"]].to_stata(file)),
    "parquet": lambda: FRAME.set_index("名称").to_parquet(),
    "png": lambda: photo("PNG", "RGBA"),
    "jpg": lambda: photo("JPEG", "RGB"),
    "bmp": lambda: photo("BMP", "P"),
    "tif": lambda: photo("TIFF", "RGB"),
    "bands.tif": lambda: tiff(PIXELS.astype(np.uint16), planarconfig="contig", compression="lzw"),
    "pages.tif": lambda: tiff(PIXELS.astype(np.float32)),
    "cube.npy": lambda: packed(lambda file: np.save(file, PIXELS)),
    "distances.csv": lambda: ",甲,B,C,D\n甲,0,2,6,10\nB,2,0,5,9\nC,6,5,0,4\nD,10,9,4,0\n".encode(),
    "similarities.txt": lambda: b"1 .8 .1 .2\n.8 1 .3 .1\n.1 .3 1 .7\n.2 .1 .7 1\n",
    "lower.txt": lambda: b"A 0\nB 2 0\nC 6 5 0\nD 10 9 4 0\nE 9 8 5 3 0\n",
    "upper.csv": lambda: b",A,B,C,D\nA,-,2,6,10\nB,,-,5,9\nC,,,-,4\nD,,,,-\n",
    "phylip.txt": lambda: b"4\nA\nB 2\nC 6 5\nD 10 9 4\n",
    "places.csv": lambda: "名称,纬度,经度\n甲,30°35′N,114°18′E\n乙,39.9,116.4\n丙,33.87S,151.21E\n".encode(),
    "gps.csv": lambda: b'n,gps\na,"30.593, 114.305"\nb,"39.904, 116.407"\nc,"-33.868, 151.209"\n',
    "turned.csv": lambda: b"sample,1,2,3,4,5\ndensity,.6,.7,.6,.5,.4\nsugar,.4,.3,.2,.3,.2\n",
    "survey.csv": lambda: b"id,day,size,pay,dose\n1,2024-01-05,S,$1,<0.1\n2,2024-02-06,L,$2,3\n3,,S,-999,4\n",
}


def damaged(content, pick):
    if content.startswith(b"PK") and pick.random() < 0.7:
        return packed(lambda file: repack_damaged(content, file, pick))
    data = bytearray(content)
    for _ in range(pick.choice([1, 1, 2, 5])):
        start = pick.randrange(len(data) + 1)
        stop = start + pick.choice([0, 1, 1, 1, 4, 30, len(data)])
        data[start:stop] = pick.choice([b"", pick.choice(SCRAPS), pick.randbytes(1), data[start:stop] * 2])
    return bytes(data)


def repack_damaged(content, file, pick):
    """Damage inside an archive, where its checksums do not catch it."""
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, damaged(old.read(name), pick) if pick.random() < 0.3 else old.read(name))


def check_reading(path, pick):
    overrides = {"header": pick.random() < 0.5, "skip": pick.randrange(4), "separator": pick.choice(",\t ")}
    overrides |= {"layout": pick.choice([*Layout]).value, "transpose": pick.random() < 0.7}
    options = dict(pick.sample(sorted(overrides.items()), pick.choice([0, 0, 0, 1, 2])))
    glance = preview(path, ReadOptions(**options))
    assert (glance.table is None) == bool(glance.problem)
    try:
        table = read_table(path, **options)
    except UserError as error:
        assert str(error)
        return
    assert {len(column.values) for column in table.columns} == {len(table)} != {0}
    assert len({column.name for column in table.columns}) == len(table.columns)
    assert table.having(Role.FEATURE)
    amounts = [column for column in table.having(Role.FEATURE) if not column.is_categorical]
    assert all(np.isfinite(column.numbers[~column.missing]).all() for column in amounts)
    json.dumps([describe(table), notes(table)], allow_nan=False, ensure_ascii=False).encode()
    if table.picture:
        assert len(table) == table.picture.height * table.picture.width


@pytest.mark.filterwarnings(
    "ignore::pandas.errors.InvalidColumnName", "ignore::UserWarning:PIL.TiffImagePlugin"
)
@pytest.mark.parametrize("suffix", SAMPLES)
def test_damage(tmp_path, monkeypatch, suffix):
    content = SAMPLES[suffix]()
    for seed in range(ROUNDS):
        pick = random.Random(f"{suffix}{seed}")
        monkeypatch.setattr(blocks, "PANDAS_BYTES", pick.choice([0, 10**6]))
        check_reading(saved(tmp_path, damaged(content, pick), f"a.{suffix}"), pick)
