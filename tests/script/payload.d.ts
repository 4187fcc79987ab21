// What Python sends to the explorers. A test holds these keys to those of real payloads.

type Numbers = (number | null)[];

interface Term {
  text: string;
  tip: string;
}

interface Bars {
  name: string;
  edges: number[];
  heights: number[];
}

interface Payload {
  target: [number, string | null];
  model: string;
  colour: string;
  values: number[];
  index: number;
  columns: Record<string, Numbers>;
  terms: Record<string, Term>;
}

interface ThresholdPayload extends Payload {
  type: "threshold";
  sign: string;
  isShare: boolean;
  isRating: boolean;
  labels: [number, string][];
  answer: string | null;
  rows: [string, string];
  event: string;
  intervalName: string;
  auc: string;
  eventRate: number;
  prevalence: number | null;
  cut: string | null;
  bars: Bars[];
}

interface SelectionPayload extends Payload {
  type: "selection";
  outcome: string;
  lowerIsBetter: boolean;
  n: number;
  x: number[];
  y: number[];
  withinGroups?: boolean;
  selectedFrom?: number[];
}

interface News {
  received?: number;
  edition?: string;
  files?: Record<string, string>;
}

interface Window {
  courier?: any;
}
