"""Pair each window of a series with the value that follows it."""

import torch
from torch.utils.data import DataLoader, TensorDataset

sales = torch.arange(20.0)
width = 4
windows = sales[:-1].unfold(0, width, 1)
targets = sales  # mistake here

dataset = TensorDataset(windows, targets)  # fails here

for history, following in DataLoader(dataset, batch_size=8):
    assert torch.equal(following, history[:, -1] + 1)
