/** What one seat knows of the round in play. Tiles read `6-4`, and events `0 plays 6-4@1`. */
export interface Request {
  agent: string;
  seat: number;
  /** The tiles held now. */
  hand: readonly string[] | string;
  /** This round's events. */
  history?: readonly string[] | string | null;
  /** By seat, as they stand now. */
  scores?: readonly number[] | null;
  start_scores?: readonly number[] | null;
  outs?: readonly number[] | null;
  round?: number | null;
  forced_lead?: boolean | null;
  /** Whether the reply should say who is likely to hold each unseen tile. */
  beliefs?: boolean | null;
  /** The same request with the same seed gets the same reply. */
  seed?: number | bigint | null;
  /** These three are built in. If they are given, they must agree with the export's. */
  rules?: string;
  players?: number | null;
  options?: Readonly<Record<string, string | number | boolean>> | null;
}

/** By unseen tile, the chance that it is with each other seat, or in the `boneyard`. */
export type Beliefs = Record<string, Record<string, number>>;

export type Reply =
  | { move: string; values: Record<string, number>; beliefs?: Beliefs; error?: undefined }
  | { move: null; action: "draw" | "pass"; beliefs?: Beliefs; error?: undefined }
  | { move?: undefined; error: string };

/** The table, with every hand face up. */
export interface Position {
  readonly round: number;
  /** The seat to move, or null once the round is over. */
  readonly turn: number | null;
  readonly ending: "out" | "blocked" | "target" | null;
  readonly over: boolean;
  /** By seat, once the game is over: 1, or 1/k when k sides tie, or 0. */
  readonly wins: readonly number[] | null;
  readonly scores: readonly number[];
  readonly startScores: readonly number[];
  readonly outs: readonly number[];
  readonly forcedLead: boolean;
  readonly hands: readonly (readonly string[])[];
  readonly boneyard: number;
  /** The number that each place shows. */
  readonly ends: readonly number[];
  readonly count: number;
  /** The trains that are marked. */
  readonly markers: readonly number[];
  /** This round's public events. */
  readonly history: readonly string[];
  /** The mover's distinct legal moves, and what each would score at once. */
  readonly moves: readonly string[];
  readonly points: Readonly<Record<string, number>>;
}

/** Draws, passes and new rounds happen by themselves, so the mover always has a move. */
export interface Game extends Position {
  /** The last position of each round that has ended. */
  readonly finishedRounds: readonly Position[];
  /** With the seed and the deal, these are the whole game: make them again to restore it. */
  readonly plays: readonly string[];
  /** An illegal move gives an error, and changes nothing. */
  play(move: string): { event: string; error?: undefined } | { error: string };
  /** What the mover knows. */
  request(): Omit<Request, "agent">;
  ask(agent: string, more?: Partial<Request>): Reply;
}

export interface Bots {
  readonly agents: readonly string[];
  readonly rules: { preset: string; players: number; options: Record<string, string | number | boolean> };
  /** A bad request gets `{error}`, and never throws. */
  ask(request: Request): Reply;
  /** It deals the tiles that dominosim deals for that seed and deal. */
  readonly Game: new (start?: { seed?: number | bigint; deal?: number | bigint }) => Game;
}

/** By default both files come from the package's folder. It rejects if they do not belong together. */
export function load(files?: {
  wasm?: URL | string | BufferSource;
  weights?: URL | string | BufferSource;
}): Promise<Bots>;
