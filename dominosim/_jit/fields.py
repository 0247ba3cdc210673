"""The types of a record's fields. They load nothing, so rules can be listed without Numba."""

from typing import Annotated

# Fields that serve as indices are unsigned, which spares them Numba's negative-index check; for
# the same reason kernels mask some indices (`& BYTE`). Take care: arithmetic on two unsigned
# values is unsigned, and wraps below zero.
I8 = Annotated[int, "int8"]
I16 = Annotated[int, "int16"]
I32 = Annotated[int, "int32"]
U8 = Annotated[int, "uint8"]
U16 = Annotated[int, "uint16"]
U32 = Annotated[int, "uint32"]
F32 = Annotated[float, "float32"]

BYTE = 255
