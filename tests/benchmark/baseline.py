"""The yardstick: three plots and four numbers, animated as matplotlib's blitting guide shows.

Usage: baseline.py FILE SECONDS. Prints when it is up, then its frames and CPU seconds.
"""

import sys
import time
import tkinter as tk

import numpy as np
from matplotlib.backends.backend_tkagg import FigureCanvasTkAgg
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from sklearn.linear_model import LinearRegression

table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
x, y = table.T
ols = LinearRegression().fit(table[:, :1], y)
root = tk.Tk()
numbers = [tk.Label(root, width=12, font=("TkDefaultFont", 18)) for _ in range(4)]
for column, label in enumerate(numbers):
    label.grid(row=0, column=column)
figure = Figure((9.6, 5.6), 100)
canvas = FigureCanvasTkAgg(figure, root)
canvas.get_tk_widget().grid(row=1, columnspan=4)
axes = figure.subplot_mosaic("dm;dc", width_ratios=[3, 2])
axes["d"].scatter(x, y, s=20)
axes["d"].axline((0, ols.intercept_), slope=ols.coef_[0])
axes["d"].set_ylim(bottom=-1)
ws, bs = np.meshgrid(np.linspace(-3, 3, 60), np.linspace(-2, 16, 60))
gap_w, gap_b = ws - ols.coef_[0], bs - ols.intercept_
axes["m"].contourf(ws, bs, (gap_w * x.mean() + gap_b) ** 2 + gap_w**2 * x.var(), 10)
axes["c"].set(xlim=(0, 2000), ylim=(0, np.mean(y**2)))
moving = {name: each.plot([], [], animated=True)[0] for name, each in axes.items()}
residuals = axes["d"].add_collection(LineCollection([], linewidth=0.8, animated=True))
root.update()
canvas.draw()
background = canvas.copy_from_bbox(figure.bbox)
root.update()
print("up", flush=True)

w = b = 0.0
trail = []
began, cpu = time.perf_counter(), time.process_time()
while time.perf_counter() - began < float(sys.argv[2]):
    due = time.perf_counter() + 1 / 60
    for _ in range(10):
        error = w * x + b - y
        w, b = w - 1e-5 * np.mean(error * x), b - 1e-5 * np.mean(error)
    mse = np.mean(error**2)
    trail.append((10 * len(trail), mse, w, b))
    moving["d"].set_data([0, 10], [b, 10 * w + b])
    moving["c"].set_data(np.transpose(trail)[:2])
    moving["m"].set_data(np.transpose(trail)[2:])
    some = table[:300]
    residuals.set_segments(np.stack([some, np.c_[some[:, 0], w * some[:, 0] + b]], axis=1))
    canvas.restore_region(background)
    for artist in residuals, *moving.values():
        figure.draw_artist(artist)
    for each in axes.values():
        canvas.blit(each.bbox)
    for label, value in zip(numbers, (w, b, mse, 1 - mse / y.var()), strict=True):
        label["text"] = f"{value:.4f}"
    root.update()
    time.sleep(max(due - time.perf_counter(), 0))
print(len(trail), time.process_time() - cpu)
