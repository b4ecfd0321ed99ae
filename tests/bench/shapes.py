"""Matrices, meshes and textures for the benchmark's workloads."""
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

Array = NDArray[Any]
# Positions, normals, texture coordinates and indices.
Surface = tuple[Array, Array, Array, Array]


def unit(v: ArrayLike) -> Array:
    vectors = np.asarray(v, float)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def flat(a: ArrayLike) -> list[float]:
    """A uniform's value: matrices go by column."""
    return [round(float(x), 6) for x in np.asarray(a).T.ravel()]


def look_at(eye: Array, target: Sequence[float]) -> Array:
    back = unit(np.subtract(eye, target))
    right = unit(np.cross(np.array([0, 1, 0]), back))
    view = np.eye(4)
    view[:3, :3] = right, np.cross(back, right), back
    view[:3, 3] = -view[:3, :3] @ eye
    return view


def place(at: Sequence[float], scale: float | Sequence[float] = 1.0, turn: float = 0.0) -> list[float]:
    c, s = np.cos(turn), np.sin(turn)
    model = np.eye(4)
    model[:3, :3] = np.array([[c, 0, s], [0, 1, 0], [-s, 0, c]]) * scale
    model[:3, 3] = at
    return flat(model)


def surface(point: Callable[[Array, Array], Any], nu: int, nv: int, repeat: tuple[int, int] = (1, 1)) -> Surface:
    """`point` gives x, y and z for u and v from 0 to 1."""
    def at(u: Array, v: Array) -> Array:
        return np.stack(point(u, v), -1)

    u, v = (a.ravel() for a in np.meshgrid(np.linspace(0, 1, nu + 1), np.linspace(0, 1, nv + 1)))
    positions = at(u, v)
    normals = unit(np.cross(at(u + 1e-5, v) - positions, at(u, v + 1e-5) - positions))
    first = (np.arange(nv)[:, None] * (nu + 1) + np.arange(nu)).reshape(-1, 1)
    return positions, normals, np.stack([u, v], -1) * repeat, (first + [0, 1, nu + 2, 0, nu + 2, nu + 1]).ravel()


def torus(nu: int, nv: int, ripple: float = 0.0) -> Surface:
    def point(u: Array, v: Array) -> tuple[Array, Array, Array]:
        a, b = 2 * np.pi * u, 2 * np.pi * v
        r = 0.4 + ripple * np.sin(30 * a) * np.sin(12 * b)
        return (1 + r * np.cos(b)) * np.cos(a), r * np.sin(b), -(1 + r * np.cos(b)) * np.sin(a)
    return surface(point, nu, nv, (3, 1))


def ground(side: float, repeat: int) -> Surface:
    return surface(lambda u, v: ((u - 0.5) * side, 0 * u, (0.5 - v) * side), 8, 8, (repeat, repeat))


def merge(parts: Sequence[Surface]) -> Surface:
    starts = np.cumsum([0] + [len(p[0]) for p in parts])
    positions, normals, uvs = (np.concatenate([p[k] for p in parts]) for k in range(3))
    return positions, normals, uvs, np.concatenate([p[3] + start for p, start in zip(parts, starts)])


def box(n: int) -> Surface:
    def face(axis: int, sign: int) -> Surface:
        return surface(lambda u, v: np.roll([sign * (u - 0.5), v - 0.5, 0 * u + sign * 0.5], axis, 0), n, n)
    return merge([face(axis, sign) for axis in range(3) for sign in (1, -1)])


def cards(centres: Array, sizes: Array, turns: Array) -> Surface:
    def card(c: Array, size: float, turn: float) -> Surface:
        return surface(lambda u, v: (c[0] + (u - 0.5) * size * np.cos(turn), c[1] + (v - 0.5) * size,
                                     c[2] + (u - 0.5) * size * np.sin(turn)), 1, 1)
    return merge([card(*each) for each in zip(centres, sizes, turns)])


def noise(rng: np.random.Generator, size: int, channels: int) -> Array:
    def octave(n: int) -> Array:
        return np.asarray(Image.fromarray(rng.random((n, n), np.float32)).resize((size, size), Image.BICUBIC))
    return np.stack([0.5 * octave(8) + 0.3 * octave(32) + 0.2 * octave(128) for _ in range(channels)], -1)


def disc(size: int) -> Array:
    x = np.linspace(-1, 1, size)
    return np.asarray(np.clip(1 - np.hypot(x, x[:, None]), 0, 1))[..., None]
