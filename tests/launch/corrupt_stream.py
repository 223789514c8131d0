"""A launcher that damages one stream of a worker: corrupt_stream.py DIRECTION ACTION OFFSET WORKER."""
import os
import subprocess
import sys

direction, action, offset_text, worker_path = sys.argv[1:]
offset = int(offset_text)
read_end, write_end = os.pipe()
if direction == "from_worker":
    worker = subprocess.Popen([worker_path], stdout=write_end)
    source, destination = read_end, 1
    os.close(write_end)
else:
    worker = subprocess.Popen([worker_path], stdin=read_end)
    source, destination = 0, write_end
    os.close(read_end)
    os.close(1)

while chunk := bytearray(os.read(source, 65536)):
    if 0 <= offset < len(chunk):
        if action == "flip":
            chunk[offset] ^= 0x10
        elif action == "insert":
            chunk[offset:offset] = b"warning: disk almost full\n"
        else:
            os.write(destination, chunk[:offset])
            break
    offset -= len(chunk)
    with open(destination, "wb", closefd=False) as stream:
        stream.write(chunk)
worker.kill()
