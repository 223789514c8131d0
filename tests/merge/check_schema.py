"""Validates reports against the published schema, which must also name every field they have."""
import json
import pathlib
import sys

import jsonschema

schema = json.loads((pathlib.Path(__file__).parents[2] / "docs/report.schema.json").read_text())
for record in [schema, *schema["$defs"].values()]:
    if "properties" in record:
        record["additionalProperties"] = False
for path in sys.argv[1:]:
    jsonschema.validate(json.loads(pathlib.Path(path).read_bytes()), schema)
