/** What the kernel sends. Written by farkle_widget/widget/. */

export type Action = "roll" | "bank";

/** A selection of dice: bit i stands for the die in position i. */
export type Mask = number;

export interface Frame {
  kind: "throw" | "pick" | "bank" | "farkle" | "rest" | "over";
  seat: number | null;
  round: number;
  turnsDone: number;
  scores: number[];
  needs: number;
  lastRound: boolean;
  turnPoints: number;
  tray: number[];
  dice: number[];
  picked: number[];
  reading: string;
  banner: { tone: string; title: string; detail: string } | null;
  text: string;
  spoken: string;
}

export interface Choice {
  points: number;
  reading: string;
  diceLeft: number;
  canBank: boolean;
  odds?: { risk: number; fraction: string; roll: number; bank: number | null };
  verdicts?: Partial<Record<Action, { best: boolean; text: string }>>;
}

export interface Prompt {
  choices: Record<Mask, Choice>;
  auto: Mask;
}

export interface Result {
  title: string;
  detail: string;
  celebrate: boolean;
  daily: {
    bestPlay: number | null;
    marks: string;
    key: string;
    turns: number[];
    dated: boolean;
    summary: string;
  } | null;
}

interface Setup {
  seats: { name: string; level: string | null }[];
  customOpponents: boolean;
  houseRules: boolean;
  target: number | null;
  turns: number | null;
  minimum: number;
  scoring: { name: string; dice: number[]; points: string }[];
  howToPlay: string[];
}

interface Play {
  game: number;
  revision: number;
  started: boolean;
  frames: [Frame, ...Frame[]];
  prompt: Prompt | null;
  result: Result | null;
}

export interface Board extends Setup, Play {
  log: { seat: number; round: number; story: string; points: number }[];
}

export interface Records {
  player: string;
  games: [level: string, wins: number, losses: number][];
  bestTurn: number;
  longestStreak: number;
  bestDaily: number;
  bestToday: number | null;
  bestOnSeed: number | null;
  counts: boolean;
  file: string | null;
  notice: string;
}

export interface Retry {
  frame: Frame;
  prompt: Prompt;
}

export interface Review {
  html: string;
  retries: Retry[];
}

export interface Options {
  mode: string;
  difficulty: string;
  opponents: number;
  seed: string;
  require_minimum: boolean;
  coach: boolean;
  hints: boolean;
}

export interface Answering {
  _replies: Record<string, { id: number; data?: unknown; error?: string }>;
}

export interface Traits extends Options, Answering {
  selection: number[];
  _board: Play;
  _setup: Setup;
  _log: Board["log"];
  _records: Records;
}
