import { useRef, useState } from "preact/hooks";
import { Checkbox, Choice, ErrorMessage, Select } from "../components/controls.tsx";
import { type GraphActions, TOOLS, type Tool } from "../components/GraphEditor.tsx";
import { useAnimation } from "../components/useAnimation.ts";
import { formatCount } from "../format.ts";
import { clampValue } from "../geometry.ts";
import { IS_SERVED, libraryRuntime } from "../runtime/client.ts";
import type { PathsResult, Trace } from "../runtime/protocol.ts";
import { useLatestResult } from "../runtime/useLatestResult.ts";
import { MAX_VERTEX_COUNT } from "./graphText.ts";
import {
  addVertex,
  deleteVertex,
  EXAMPLES,
  example,
  graphText,
  moveVertex,
  parsed,
  request,
  resetState,
  setGraphText,
  state,
  toggleEdge,
  updateState,
} from "./state.ts";
import { TracePanel } from "./TracePanel.tsx";

const STEP_SIZES = [
  ["line", "line"],
  ["operation", "operation"],
  ["yield", "vertex or pivot"],
] as const;
type StepSize = (typeof STEP_SIZES)[number][0];
const SPEEDS = [
  ["2", "slow"],
  ["8", "medium"],
  ["50", "fast"],
] as const;

/** Return the index of the step that is `count` steps of `size` after `index`. */
function advanceTrace({ steps }: Trace, index: number, count: number, size: StepSize): number {
  const isStop = (candidate: number) =>
    size === "line" ||
    (size === "yield"
      ? steps[candidate]?.is_yield
      : steps[candidate]?.operation_count !== steps[candidate + 1]?.operation_count);
  let current = Math.min(index, steps.length - 1);
  for (let remaining = Math.abs(count); remaining > 0 && steps[current];) {
    current += Math.sign(count);
    if (isStop(current)) remaining--;
  }
  return clampValue(current, 0, steps.length - 1);
}

function describeOutcome({ has_negative_cycle, differing_entries }: PathsResult): string {
  if (has_negative_cycle)
    return "The graph has a negative cycle, so neither G holds shortest distances. Floyd's negative diagonal reveals it.";
  if (differing_entries.length === 0) return "Both found the same G.";
  return `Dijkstra is wrong in ${formatCount(differing_entries.length, "entry", "entries")}, marked in red: it assumes that no edge is negative.`;
}

function Transport({ result }: { result?: PathsResult }) {
  const [isPlaying, setIsPlaying] = useState(false);
  const [stepSize, setStepSize] = useState<StepSize>("operation");
  const [speed, setSpeed] = useState<(typeof SPEEDS)[number][0]>("2");
  const stepsDue = useRef(0);
  const isFinished =
    !!result &&
    state.value.dijkstra >= result.dijkstra.steps.length - 1 &&
    state.value.floyd >= result.floyd.steps.length - 1;

  function advanceBoth(count: number): void {
    if (!result) return;
    updateState({
      dijkstra: advanceTrace(result.dijkstra, state.value.dijkstra, count, stepSize),
      floyd: advanceTrace(result.floyd, state.value.floyd, count, stepSize),
    });
  }

  useAnimation(isPlaying, (seconds) => {
    stepsDue.current += seconds * Number(speed);
    if (stepsDue.current >= 1) advanceBoth(Math.floor(stepsDue.current));
    stepsDue.current %= 1;
    if (isFinished) setIsPlaying(false);
  });

  function togglePlaying(): void {
    if (isFinished) advanceBoth(-Infinity);
    stepsDue.current = 1;
    setIsPlaying(!isPlaying);
  }

  const renderButton = (text: string, count: number) => (
    <button
      type="button"
      onClick={() => {
        setIsPlaying(false);
        advanceBoth(count);
      }}
    >
      {text}
    </button>
  );

  return (
    <div class="transport">
      <fieldset class="controls" aria-label="Playback" disabled={!result}>
        <button type="button" class="primary" onClick={togglePlaying}>
          {isPlaying ? "Pause" : "Play"}
        </button>
        <div class="segmented">
          {renderButton("Start", -Infinity)}
          {renderButton("Back", -1)}
          {renderButton("Step", 1)}
          {renderButton("End", Infinity)}
        </div>
        <Select label="Step by" options={STEP_SIZES} value={stepSize} onChange={setStepSize} />
        <Select label="Speed" options={SPEEDS} value={speed} onChange={setSpeed} />
      </fieldset>
      <div role="status">{isFinished && <p class="notice">{describeOutcome(result)}</p>}</div>
    </div>
  );
}

export function PathsView() {
  const outcome = useLatestResult(request.value, (request) =>
    libraryRuntime.call("trace_algorithms", request),
  );
  const [isEditing, setIsEditing] = useState(false);
  const [tool, setTool] = useState<Tool>("move");
  const [weight, setWeight] = useState("1");
  const [isDirected, setIsDirected] = useState(false);
  const result = outcome?.result;
  const actions: GraphActions = {
    movePoint: moveVertex,
    addPoint: addVertex,
    deletePoint: deleteVertex,
    toggleEdge: (edge) => toggleEdge(edge, Number(weight), isDirected),
  };

  const renderTrace = (algorithm: "Dijkstra" | "Floyd", key: "dijkstra" | "floyd") => (
    <TracePanel
      algorithm={algorithm}
      trace={result?.[key]}
      stepIndex={Math.min(state.value[key], (result?.[key].steps.length ?? 1) - 1)}
      wrongEntries={key === "dijkstra" ? result?.differing_entries : undefined}
      tool={isEditing ? tool : "move"}
      actions={actions}
      onSeek={(stepIndex) => updateState({ [key]: stepIndex })}
    />
  );

  return (
    <>
      <header class="introduction">
        <h1>Two ways to find every shortest path</h1>
        <p>
          Dijkstra fills G a row at a time, nearest vertex first. Floyd improves all of G, a pivot
          at a time. Press Play.
        </p>
      </header>
      <div class="presets">
        <div class="controls">
          <Choice
            label="Example"
            variant="chips"
            options={EXAMPLES.map(({ name, title }) => [name, title] as const)}
            value={state.value.text === undefined ? example.value.name : undefined}
            onChange={(preset) => resetState({ preset })}
          />
          <button type="button" aria-expanded={isEditing} onClick={() => setIsEditing(!isEditing)}>
            Draw or type a graph
          </button>
        </div>
        <p>{state.value.text === undefined ? example.value.description : "Your own graph."}</p>
      </div>
      {isEditing && (
        <div class="graph-form">
          <textarea
            aria-label="Edges"
            rows={6}
            spellcheck={false}
            autocapitalize="off"
            value={graphText.value}
            onInput={(event) => setGraphText(event.currentTarget.value)}
          />
          <div>
            <p>
              Type an edge on each line: <code>Oslo - Rome 4</code> goes both ways,{" "}
              <code>A -&gt; B -2</code> one way. Or draw on either picture below, with up to{" "}
              {MAX_VERTEX_COUNT} vertices.
            </p>
            <div class="controls">
              <Choice label="Tool" options={TOOLS} value={tool} onChange={setTool} />
              {tool === "edge" && (
                <>
                  <label class="field">
                    Weight
                    <input
                      type="number"
                      step="any"
                      value={weight}
                      onInput={(event) => setWeight(event.currentTarget.value)}
                    />
                  </label>
                  <Checkbox label="One way" checked={isDirected} onChange={setIsDirected} />
                </>
              )}
            </div>
          </div>
        </div>
      )}
      <ErrorMessage>{parsed.value.error ?? (IS_SERVED && outcome?.error)}</ErrorMessage>
      <Transport result={result} />
      <div class="traces" aria-busy={outcome?.request !== request.value}>
        {renderTrace("Dijkstra", "dijkstra")}
        {renderTrace("Floyd", "floyd")}
      </div>
      <p class="footnote">
        The highlighted line runs next. An operation is a relaxation, or a push or pop of the
        priority queue. Vertex indices are shown as names.
      </p>
    </>
  );
}
