"""Turns arrays and data frames into Arrow tables, whose types the command believes."""

from collections.abc import Sequence
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet


def is_frame(data: Any) -> bool:
    """Whether data is a table of pandas, Polars or Arrow, and not a single column."""
    return isinstance(data, pd.DataFrame) or hasattr(data, "__arrow_c_stream__") and hasattr(data, "columns")


def table_of(data: Any, names: Sequence[str] | None = None) -> pa.Table:
    """Convert a frame, without its index, or else a matrix, which needs names. Names replace a frame's own."""
    if isinstance(data, pd.DataFrame):
        own_names, columns = data.columns, [column for _, column in data.items()]
    elif is_frame(data):
        table = pa.table(data)
        own_names, columns = table.column_names, table.columns
    else:
        columns = list(np.asfortranarray(data).T)
    names = [str(name) for name in own_names] if names is None else list(names)
    return pa.table([column_of(values, name) for values, name in zip(columns, names, strict=True)], names=names)


def column_of(values: Any, name: str) -> pa.Array:
    """Convert a column, changing the types whose meaning Parquet would lose. None, NaN, NaT and NA become gaps."""
    dtype = getattr(values, "dtype", None)
    if isinstance(dtype, pd.CategoricalDtype) and isinstance(dtype.categories, (pd.IntervalIndex, pd.PeriodIndex)):
        values = pd.Categorical(values).rename_categories(str)
    elif isinstance(dtype, pd.PeriodDtype):
        values = pd.PeriodIndex(values).to_timestamp()
    elif isinstance(dtype, pd.SparseDtype):
        values = np.asarray(values)
    elif isinstance(values, np.ndarray):
        values = values.astype(object if values.dtype.kind in "US" else values.dtype.newbyteorder("="), copy=False)
    try:
        column = values if isinstance(values, (pa.Array, pa.ChunkedArray)) else pa.array(values, from_pandas=True)
        if pa.types.is_dictionary(column.type):  # categories that are numbers stay categories
            return column.cast(pa.dictionary(column.type.index_type, pa.large_string())).cast(pa.large_string())
        if pa.types.is_duration(column.type):  # in seconds, since its unit may differ between fit and predict
            per_second = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}[column.type.unit]
            return pa.array(column.cast(pa.int64()).to_numpy(zero_copy_only=False) / per_second)
    except (pa.ArrowException, TypeError, OverflowError) as error:
        raise ValueError(f"column {name!r} does not hold values of one type ({error}): "
                         "convert it to numbers, strings or dates") from None
    return column


def with_booleans_as_numbers(table: pa.Table) -> pa.Table:
    """True and 1 become alike, since pandas turns one into the other, as when it fills in a missing dummy column."""
    fields = [field.with_type(pa.int8()) if pa.types.is_boolean(field.type) else field for field in table.schema]
    return table.cast(pa.schema(fields))


def write_parquet(table: pa.Table, file: IO[bytes]) -> None:
    """Write a file that is read once: packing it would take longer than that."""
    text = [field.name for field in table.schema if not pa.types.is_primitive(field.type)]
    pyarrow.parquet.write_table(table, file, compression="none", use_dictionary=text, write_statistics=False,
                                store_schema=any(getattr(kind, "tz", None) for kind in table.schema.types))
