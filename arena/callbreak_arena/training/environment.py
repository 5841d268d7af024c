"""A match as a PettingZoo environment, in which the agents take turns."""

import operator
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from callbreak_arena.dealing import derive_seed, new_seed
from callbreak_arena.game import Game
from callbreak_arena.observation import MOVES, PARTS, SIZE, action_mask, observe
from callbreak_arena.rules import SEATS, TRICKS, Rules, points
from callbreak_arena.rules.variants import MAX_ROUNDS
from callbreak_arena.training.arguments import rules_of, take_action

Observation = dict[str, NDArray[np.int8]]

_AGENTS = tuple(f"player_{seat}" for seat in SEATS)
# The other parts hold 0 or 1.
_RANGES = {
    "calls": (0, TRICKS),
    "won": (0, TRICKS),
    "points": (-128, 127),
    "tenths": (0, 9),
    "dealer": (0, 3),
    "leader": (0, 3),
    "rounds_left": (0, MAX_ROUNDS - 1),
}


def _action_space() -> spaces.Space[Any]:
    return spaces.Discrete(len(MOVES))


def _observation_space() -> spaces.Space[Any]:
    low, high = np.zeros(SIZE, np.int8), np.ones(SIZE, np.int8)
    for name, bounds in _RANGES.items():
        low[PARTS[name]], high[PARTS[name]] = bounds
    return spaces.Dict(
        observation=spaces.Box(low, high, dtype=np.int8),
        action_mask=spaces.Box(0, 1, (len(MOVES),), np.int8),
    )


class Environment(AECEnv[str, Observation, int | None]):
    """`player_0` to `player_3` are the seats. Each is rewarded with its score as a round ends."""

    metadata = {"name": "callbreak_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(self, rules: Rules | str, render_mode: str | None) -> None:
        if render_mode not in (None, "ansi"):
            raise ValueError(f"render_mode is {render_mode!r}, but must be 'ansi' or None")
        self.rules, self.render_mode = rules_of(rules), render_mode
        self.possible_agents = list(_AGENTS)
        self.observation_spaces = {agent: _observation_space() for agent in _AGENTS}
        self.action_spaces = {agent: _action_space() for agent in _AGENTS}
        self._next_seed = new_seed()
        self.reset()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | str | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed gives the deals of `Game`, and also fixes the later matches that have none."""
        match_seed = self._next_seed if seed is None else str(seed)
        self._next_seed = derive_seed(match_seed, "next episode")
        self.game = Game(self.rules, match_seed)
        self.agents = list(_AGENTS)
        self.agent_selection = _AGENTS[self.game.turn]
        self.rewards = dict.fromkeys(_AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(_AGENTS, 0.0)
        self.terminations = dict.fromkeys(_AGENTS, False)
        self.truncations = dict.fromkeys(_AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _AGENTS}

    def observe(self, agent: str) -> Observation:
        view = self.game.view(_AGENTS.index(agent))
        mask = action_mask(view).astype(np.int8)
        return {"observation": observe(view, self.rules), "action_mask": mask}

    def step(self, action: int | None) -> None:
        """An illegal action raises IllegalMoveError, and changes nothing."""
        if not self.agents:
            raise ValueError("The match is over. Call reset() to start another.")
        if self.game.over:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"The action is None, but {self.agent_selection} has a move to make.")
        before = self.game.total_tenths
        take_action(self.game, operator.index(action))
        gains = map(operator.sub, self.game.total_tenths, before)
        self.rewards = dict(zip(_AGENTS, map(points, gains), strict=True))
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(_AGENTS, self.game.over)
        self.agent_selection = _AGENTS[self.game.turn]

    def render(self) -> str:
        """The table as text, with all four hands."""
        game, deal = self.game, self.game.deal
        seats = (
            f"{agent}: {game.totals[seat]} points, won {deal.won[seat]} of "
            f"{deal.calls[seat] or '?'}, holds {' '.join(deal.hands[seat]) or 'nothing'}"
            for seat, agent in enumerate(_AGENTS)
        )
        return "\n".join([f"Round {game.round}. Trick: {' '.join(deal.trick) or 'none'}", *seats])

    def close(self) -> None:
        """There is nothing to release, but PettingZoo asks for this beside `render`."""
