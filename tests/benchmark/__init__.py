import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as main.py does; the baselines get it too
