"""What a user's code is made of and what it reads, as digests that change when it does.

| the code is | its digest |
|---|---|
| a file | `CodeFile.digest`, and `inputs` for the data that it reads as it loads |
| an installed module | `module_digest` |
| an object in a script or notebook | `object_digest` |
| another program | `files_digest` of the files that its command names |
"""

from dominosim._players.provenance.code_file import CodeFile
from dominosim._players.provenance.imports import module_digest
from dominosim._players.provenance.objects import object_digest
from dominosim._players.provenance.reads import blame, files_digest

__all__ = ["CodeFile", "blame", "files_digest", "module_digest", "object_digest"]
