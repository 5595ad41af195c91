from .build import FOLDER, files

for name, text in files().items():
    (FOLDER / name).write_bytes(text.encode())
