"""Writes the Parquet files and workbooks of this folder, and the CSV files that they must agree with.

Run it here, with pandas, pyarrow, polars, duckdb, pyspark, openpyxl and LibreOffice installed. Every value is made up.
"""

import datetime
import decimal
import random
import shutil
import subprocess
import tempfile
from typing import Any

import duckdb
import openpyxl
import openpyxl.utils.datetime
import pandas
import polars
import pyarrow
import pyarrow.parquet
import pyspark.sql

ROWS = 60


def orders() -> Any:
    """A table with a column of each type that has an equal in CSV."""
    draw = random.Random(1)
    rows = range(ROWS)
    start = datetime.datetime(2024, 3, 1, tzinfo=datetime.timezone.utc)

    def column(values: list[Any], kind: Any) -> Any:
        return pyarrow.array([None if draw.random() < 0.1 else value for value in values], kind)

    def moments() -> list[datetime.datetime]:  # summer time begins among them
        return [start + datetime.timedelta(seconds=draw.randrange(60 * 86400), milliseconds=250) for _ in rows]

    return pyarrow.table({
        "order_id": pyarrow.array([2**62 + i for i in rows]),  # all equal as float64
        "weight": column([draw.gauss(5, 2) for _ in rows], pyarrow.float64()),
        "share": column([draw.random() for _ in rows], pyarrow.float32()),
        "latitude": column([48.85 + draw.random() / 100 for _ in rows], pyarrow.float32()),  # far from 0 for its spread
        "items": column([draw.randrange(-3, 9) for _ in rows], pyarrow.int8()),
        "bytes": column([draw.choice([1, 2**31, 2**32 - 1]) for _ in rows], pyarrow.uint32()),
        "bits": column([draw.choice([1, 2**63, 2**64 - 1]) for _ in rows], pyarrow.uint64()),
        "price": column([decimal.Decimal(draw.randrange(-99, 999)) / 100 for _ in rows], pyarrow.decimal128(7, 2)),
        "rate": column([decimal.Decimal(draw.randrange(-10**22, 10**22)) / 10**20 for _ in rows],
                       pyarrow.decimal128(30, 20)),
        "paid": column([draw.random() < 0.5 for _ in rows], pyarrow.bool_()),
        "town": column([draw.choice(["Zürich", "Oslo", "Lima, Peru"]) for _ in rows], pyarrow.string()),
        "day": column([moment.date() for moment in moments()], pyarrow.date32()),
        "packed": column([moment.replace(tzinfo=None) for moment in moments()], pyarrow.timestamp("us")),
        "sent": column(moments(), pyarrow.timestamp("ms", "Europe/Paris")),
        "opens": column([moment.time() for moment in moments()], pyarrow.time64("us")),
        "class": [draw.choice(["kept", "returned"]) for _ in rows],
    })


def write_orders() -> None:
    table, write = orders(), pyarrow.parquet.write_table
    polars.DataFrame(table).write_csv("orders.csv", datetime_format="%F %T%.f")
    write(table, "orders-snappy.parquet", row_group_size=25, write_statistics=False)
    write(table, "orders-gzip-pages.parquet", compression="gzip", data_page_version="2.0", data_page_size=1,
          write_batch_size=23, dictionary_pagesize_limit=100, write_statistics=False, write_page_checksum=True)
    write(table, "orders-delta.parquet", compression="none", use_dictionary=False, store_decimal_as_integer=True,
          column_encoding={"order_id": "DELTA_BINARY_PACKED", "town": "DELTA_BYTE_ARRAY",
                           "class": "DELTA_LENGTH_BYTE_ARRAY", "weight": "BYTE_STREAM_SPLIT"})
    polars.DataFrame(table).write_parquet("orders-polars.parquet")
    frame = table.to_pandas().astype({"town": "category"})
    frame.to_parquet("orders-pandas.parquet", compression="zstd")
    frame.set_axis([i * 7 % 61 / 2 for i in range(ROWS)]).to_parquet("orders-pandas-index.parquet")

    # DuckDB and Spark store no time zone.
    table = table.drop_columns("sent")
    polars.DataFrame(table).write_csv("zoneless.csv", datetime_format="%F %T%.f")
    duckdb.from_arrow(table).write_parquet("zoneless-duckdb.parquet")
    write_with_spark(table)


def write_with_spark(table: Any) -> None:
    """Spark writes a folder of parts, with its time stamps as INT96."""
    spark = pyspark.sql.SparkSession.builder.master("local[1]").config("spark.driver.host", "127.0.0.1").config(
        "spark.ui.enabled", "false").config("spark.sql.session.timeZone", "UTC").getOrCreate()
    with tempfile.NamedTemporaryFile(suffix=".parquet") as file:
        times = table["opens"].cast(pyarrow.string())  # it has no type for a time of day
        pyarrow.parquet.write_table(table.set_column(table.column_names.index("opens"), "opens", times), file.name)
        frame = spark.read.parquet(file.name)
        frame = frame.withColumn("packed", frame["packed"].cast("timestamp"))
        frame.write.option("maxRecordsPerFile", 35).parquet("zoneless-spark", mode="overwrite")
    spark.stop()


def write_other_parquet() -> None:
    rows = range(12)
    labels = ["a", "b"] * 6
    pyarrow.parquet.write_table(pyarrow.table({
        "region": ["NA", "", "12", None] * 3,
        "half": pyarrow.array([0.5, -2.0, 2.0**-24, None] * 3, pyarrow.float32()).cast(pyarrow.float16()),
        "nothing": pyarrow.nulls(12),
        "blob": [b"\xff\x00", b"text"] * 6,
        "class": labels,
    }), "declared.parquet")
    pyarrow.parquet.write_table(pyarrow.table({
        "tags": [[i, i] for i in rows],
        "place": [{"x": i, "y": -i} for i in rows],
        "size": [i / 2 for i in rows],
        "class": labels,
    }), "nested.parquet")
    visits = pandas.DataFrame({"patient_id": [i // 2 for i in rows], "size": [i / 2 for i in rows], "class": labels})
    visits.to_csv("visits.csv", index=False)
    visits.set_index("patient_id").to_parquet("visits.parquet")
    visits.astype({"size": "category"}).to_parquet("categorical.parquet")


def sales() -> list[list[Any]]:
    draw = random.Random(2)
    start = datetime.datetime(2024, 1, 1)
    return [["class", "price", "share", "day", "sent", "opens", "paid", "town\nof buyer", "last"]] + [[
        draw.choice(["kept", "returned"]),
        round(draw.gauss(0, 2000), 6),
        round(draw.random(), 5),
        (start + datetime.timedelta(days=draw.randrange(300))).date(),
        start + datetime.timedelta(seconds=draw.randrange(10**7), milliseconds=250),
        datetime.time(draw.randrange(24), draw.randrange(60)),
        draw.random() < 0.5,
        draw.choice(["Zürich", 'the "old" town', "Lima, Peru"]),
        draw.choice([None, 1, 2]),
    ] for _ in range(30)]


def fill(sheet: Any, rows: list[list[Any]]) -> None:
    """Gives the numbers and dates formats that hide part of their values."""
    formats = {2: '#,##0 "days";[Red](#,##0)', 3: "0%", 4: "mm-dd-yy", 5: "[$-407]mmm yy;@", 6: "h:mm AM/PM"}
    for row in rows:
        sheet.append(row)
    for row in sheet.iter_rows():
        for cell in row:
            cell.number_format = formats.get(cell.column, "General")


def write_workbooks() -> None:
    rows = sales()
    pandas.DataFrame(rows[1:], columns=rows[0]).to_csv("sales.csv", index=False)

    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active.append(["The figures are on the next sheet."])
    title: list[Any] = ["Sales in 2024"]
    fill(book.create_sheet("Sales"), [title, [], *rows[:10], [], *rows[10:], ["Total", 1.5]])
    hidden = book.create_sheet("Lookup")
    hidden.sheet_state = "hidden"
    fill(hidden, rows[:3])
    book.save("sales.xlsx")

    book = openpyxl.Workbook()
    book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    fill(book.active, rows)
    book.save("sales-1904.xlsx")

    book = openpyxl.Workbook(iso_dates=True)
    book.active.title = "First ten"
    fill(book.active, rows[:11])
    fill(book.create_sheet("All"), rows)
    book.save("sales-two-sheets.xlsx")

    book = openpyxl.Workbook()
    book.active.append(["size", "twice", "class"])
    for i in range(2, 14):
        book.active.append([i / 2, f"=2*A{i}", "ab"[i % 2]])
    book.save("formulas-not-calculated.xlsx")
    twice = [[i / 2, i, "ab"[i % 2]] for i in range(2, 14)]
    pandas.DataFrame(twice, columns=["size", "twice", "class"]).to_csv("formulas.csv", index=False)

    save_with_libreoffice("sales.xlsx", "sales-libreoffice.xlsx")
    save_with_libreoffice("formulas-not-calculated.xlsx", "formulas-libreoffice.xlsx")


def save_with_libreoffice(source: str, copy: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["soffice", "--headless", "--convert-to", "xlsx", "--outdir", folder, source], check=True)
        shutil.copy(f"{folder}/{source}", copy)


if __name__ == "__main__":
    write_orders()
    write_other_parquet()
    write_workbooks()
