"""The peer for /api/cost: FastAPI, pydantic and NumPy as one would first write it."""

import numpy as np
from fastapi import FastAPI
from pydantic import BaseModel

app = FastAPI()


class Network(BaseModel):
    theta: list[list[list[float]]]


class CostRequest(BaseModel):
    network: Network
    x: list[list[float]]
    y: list[int]


@app.post("/api/cost")
def cost(request: CostRequest) -> dict[str, float]:
    h = np.array(request.x)
    for theta in map(np.array, request.network.theta):
        h = 1 / (1 + np.exp(-(h @ theta[:, 1:].T + theta[:, 0])))
    y = np.eye(max(h.shape[1], 2))[request.y][:, -h.shape[1] :]
    return {"cost": float(-(y * np.log(h) + (1 - y) * np.log(1 - h)).sum(axis=1).mean())}
