import { type Static, Type } from "typebox";
import { fenced, modelText } from "../../persistence/resources.ts";

// Every request carries this schema, so lengths are checked in `readQuestion`, and it uses no union or constant,
// which some providers reject.
export const Parameters = Type.Object({
  question: Type.String(),
  options: Type.Array(
    Type.Object({
      label: Type.String(),
      description: Type.Optional(Type.String()),
      preview: Type.Optional(Type.String({ description: "Markdown" })),
    }),
    { minItems: 1, maxItems: 9 },
  ),
  mode: Type.Optional(Type.String({ enum: ["single", "multiple"] })),
  minSelections: Type.Optional(Type.Integer()),
  maxSelections: Type.Optional(Type.Integer()),
});

export interface Question {
  text: string;
  options: Static<typeof Parameters>["options"];
  multiple: boolean;
  min: number;
  max: number;
}

export interface Answer {
  /** Indices of options. */
  chosen: number[];
  custom?: string;
}

export interface Details {
  question: string;
  options: string[];
  cancelled?: true;
  answer?: string;
  selectedIndex?: number;
  wasCustom?: boolean;
  mode?: "multiple";
  answers?: string[];
  selectedIndices?: number[];
  customAnswer?: string;
}

export const CUSTOM_LABEL = "Type your own answer";
export const LONGEST_TYPED = 4000;

function lengthProblem(name: string, text: string, longest: number): string | undefined {
  const { length } = [...text];
  return length > longest ? `${name} has ${length} characters; the limit is ${longest}.` : undefined;
}

/** Throws, naming the parameter, on a question that cannot be asked. */
export function readQuestion(params: Static<typeof Parameters>): Question {
  const { question, options } = params;
  const multiple = params.mode === "multiple";
  const most = multiple ? options.length + 1 : 1;
  const [min, max] = [params.minSelections ?? 1, params.maxSelections ?? most];
  const range = multiple
    ? `1 <= minSelections <= maxSelections <= ${most} must hold.`
    : 'minSelections and maxSelections need mode "multiple".';
  const problems = [
    question.trim() ? lengthProblem("question", question, 1000) : "question is empty.",
    ...options.flatMap(({ label, description = "", preview = "" }, index) => [
      label.trim() ? lengthProblem(`options[${index}].label`, label, 200) : `options[${index}].label is empty.`,
      lengthProblem(`options[${index}].description`, description, 500),
      lengthProblem(`options[${index}].preview`, preview, 8000),
    ]),
    min >= 1 && min <= max && max <= most ? undefined : range,
  ].filter(Boolean);
  if (problems.length > 0) throw new Error(problems.join(" "));
  return { text: question, options, multiple, min, max };
}

export function countOf({ chosen, custom }: Answer): number {
  return chosen.length + (custom ? 1 : 0);
}

export function toggled(answer: Answer, index: number): Answer {
  const others = answer.chosen.filter((each) => each !== index);
  return { ...answer, chosen: answer.chosen.includes(index) ? others : [...others, index].sort((a, b) => a - b) };
}

/** Why the user cannot change their answer to this one, or send it once `finished`. */
export function objection({ min, max }: Question, answer: Answer, finished = false): string | undefined {
  if (countOf(answer) > max) return `Choose at most ${max}.`;
  if (finished && countOf(answer) < min) return `Choose at least ${min}.`;
  return lengthProblem("Your answer", answer.custom ?? "", LONGEST_TYPED);
}

/** What the model reads, and what the session keeps. No answer means the user cancelled. */
export function resultOf(question: Question, answer: Answer | undefined): { text: string; details: Details } {
  const options = question.options.map(({ label }) => label);
  const asked = { question: question.text, options, ...(question.multiple && { mode: "multiple" as const }) };
  if (!answer) return { text: modelText("question-cancelled"), details: { ...asked, cancelled: true } };

  const { chosen, custom } = answer;
  const labels = options.filter((_, index) => chosen.includes(index));
  const lines = labels.map((label) => modelText("question-chosen", { label }));
  if (custom) lines.push(modelText("question-custom", { answer: fenced("answer", custom) }));
  const answers = custom ? [...labels, custom] : labels;
  const selectedIndices = chosen.map((index) => index + 1);
  const details = question.multiple
    ? { ...asked, answers, selectedIndices, customAnswer: custom }
    : { ...asked, answer: answers[0], selectedIndex: selectedIndices[0], wasCustom: Boolean(custom) };
  return { text: lines.join("\n"), details };
}
