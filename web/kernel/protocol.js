/**
 * The messages between the page and the kernel (`hornbook.notebook.kernel`), as types.
 *
 * The page sends a Request. The kernel answers with any number of `output` and `progress` events
 * and then exactly one `done`, all carrying the request's run number. Everything is plain JSON.
 * A request brings the cells that it needs, so a restarted kernel loses only what Python cells made.
 *
 * Python cells can forge any event: treat every string as text, and sanitise `html` and `svg`.
 */

// ---- The notebook, as the kernel sees it ----

/**
 * @typedef {object} Cell
 * @property {string} name Unique in the notebook; places refer to it.
 * @property {"program" | "query" | "python" | "data" | "markdown" | "html"} kind
 * @property {string} text Read for program and data cells, and for the cell that the request names.
 * @property {boolean} [background] Program: every query sees it (`data-background`).
 * @property {boolean} [below] Program: only queries below it see it (`data-below`).
 * @property {string} [predicate] Data: the name of its facts (`data-predicate`); by default, `name`.
 * @property {"." | ","} [decimal] Data: the decimal mark, where the text leaves it open (`data-decimal`).
 * @property {boolean} [header] Data: whether a row names the columns (`data-header`); guessed if absent.
 * @property {string} [rows] Data: `all` or `no-totals`, where the text leaves it open (`data-rows`).
 */

/** @typedef {{cell: string, line: number, column: number}} Place Lines and columns count from 1. */

// ---- Requests ----

/**
 * Run a cell. A query gives answers. A program is loaded and gives its diagnostics and, for
 * ProbLog's `query/1`, a table. A data cell gives a preview; queries see its facts without a run.
 * @typedef {object} RunRequest
 * @property {"run"} type
 * @property {Cell[]} cells In page order. Text cells may be left out.
 * @property {string} cell
 * @property {number | null} [seed] Absent or null draws a fresh one, which `done` reports.
 * @property {number} [limit] How many answers to fetch (`data-chunk`); 1 by default.
 * @property {number} [skip] For more answers: how many are shown already. Pass the seed that `done`
 *   gave. The kernel resumes the query if it is still open, and otherwise replays it silently.
 * @property {string} [goal] Run this in the cell's scope in place of its text: an Action's goal.
 * @property {Record<string, string>} [parameters] Values for `parameters/1`, by variable, as typed.
 */

/**
 * Read a program or query cell and run nothing. The result is `{diagnostics}`.
 * @typedef {{type: "check", cells: Cell[], cell: string}} CheckRequest
 */

/**
 * The result is `{predicates}`: what is defined by the cells that this one sees.
 * @typedef {{type: "scope", cells: Cell[], cell: string}} ScopeRequest
 */

/**
 * The result is `{text}`: a data cell's facts, as Prolog text.
 * @typedef {{type: "facts", cells: Cell[], cell: string}} FactsRequest
 */

/**
 * The result is `{text}`: the whole of a text that was cut. It ends in an error if the kernel has
 * restarted or dropped it since.
 * @typedef {{type: "rest", id: number}} RestRequest
 */

/** @typedef {RunRequest | CheckRequest | ScopeRequest | FactsRequest | RestRequest} RequestBody */
/** @typedef {RequestBody & {run: number}} Request */

// ---- Events ----

/** @typedef {{type: "output", run: number, item: Item}} OutputEvent Append the item to the cell's output. */

/** @typedef {Progress & {run: number}} ProgressEvent Replaces the last one; `done` clears it. */

/**
 * @typedef {object} DoneEvent
 * @property {"done"} type
 * @property {number} run
 * @property {"true" | "false" | "error" | "stopped"} status `false`: the query had no
 *   (further) answer. `error`: a diagnostic or traceback item said why.
 * @property {number} seconds
 * @property {boolean} [more] The query may have further answers.
 * @property {number} [seed] The seed that was used.
 * @property {string[]} [reads] What the run read of all that outlives a run: `variable NAME`,
 *   `predicate NAME` and, for a Python cell, `cell NAME`.
 * @property {string[]} [writes] The variables and predicates that a Python cell made or changed.
 * @property {Result} [result] The reply to a request other than `run`.
 */

/** @typedef {OutputEvent | ProgressEvent | DoneEvent} KernelEvent */

/**
 * @typedef {object} Result
 * @property {Diagnostic[]} [diagnostics]
 * @property {PredicateHelp[]} [predicates]
 * @property {string} [text]
 */

/**
 * @typedef {object} PredicateHelp
 * @property {string} name
 * @property {number} arity
 * @property {"distribution" | "option" | "field" | "python"} [kind] Absent for a predicate.
 * @property {string} signature Such as `atom_length(+Text, -Length)`.
 * @property {string} doc Plain text, with code in backticks.
 * @property {string} topic The library or group; for the user's own predicates, the cell.
 * @property {Place} [place] Where the user's own predicate is defined.
 */

// ---- Display items ----

/** @typedef {Text | Answer | Diagnostic | Traceback | Parameters | Picture | Report} Item */

/** @typedef {{type: "parameters", fields: Field[]}} Parameters The form of `parameters/1`. */

/**
 * @typedef {object} Field
 * @property {string} name The query's variable.
 * @property {string} [label]
 * @property {"integer" | "float" | "boolean" | "choice" | "text"} kind
 * @property {string} value What this run used.
 * @property {string} default
 * @property {number} [min] A number with both bounds gets a slider.
 * @property {number} [max]
 * @property {number} [step]
 * @property {string[]} [choices]
 */

/**
 * The text is the start of a longer one: see RestRequest. A long list's length is `approximate`.
 * @typedef {{id: number, length: number, approximate?: boolean}} Cut
 */

/**
 * Written output. Consecutive items of one stream join up.
 * @typedef {{type: "text", stream: "output" | "error", text: string, cut?: Cut}} Text
 */

/**
 * One solution. With no bindings and no residuals it reads `true`.
 * @typedef {object} Answer
 * @property {"answer"} type
 * @property {Binding[]} bindings
 * @property {string[]} residuals Pending constraints, such as `dif(X,a)`.
 * @property {Report[]} reports What inference said on the way to this answer. Reports with no
 *   answer to go with (after failure, an error or Stop) arrive as items of their own.
 */

/**
 * @typedef {object} Binding
 * @property {string} name
 * @property {string} text The value as Prolog writes it. Show `name = text`.
 * @property {Cut} [cut]
 * @property {Picture} [picture] Show this in place of the text.
 * @property {Chart} [histogram] The value is a list of samples: offer this on demand.
 */

/**
 * @typedef {object} Diagnostic
 * @property {"diagnostic"} type
 * @property {"error" | "warning" | "info"} severity
 * @property {string} message Without the place.
 * @property {Place | null} place It may be in another cell than the one that ran.
 * @property {Place | null} [end] Just past the last character.
 */

/**
 * An exception in a Python cell; `text` holds the user's own frames only.
 * @typedef {{type: "traceback", message: string, text: string, place: Place | null}} Traceback
 */

/** @typedef {Table | Chart | Graphviz | Tex | Html | Svg | Image} Picture */

/**
 * Rows under `use_rendering(table)`, ProbLog's results, a data cell's preview, a Python table.
 * @typedef {object} Table
 * @property {"table"} type
 * @property {string[]} columns Empty if there is no header.
 * @property {(string | number | null)[][]} rows
 * @property {number} total The number of rows, of which `rows` may be only the first.
 * @property {string} [caption]
 * @property {boolean} [results] The rows are a ProbLog program's queries and their probabilities.
 * @property {boolean} [exact] The rows are a what-if table from exact inference.
 * @property {Cut} [cut] Its text is all the rows, as JSON.
 */

/** @typedef {import("../render/chart/types.js").Chart} Chart */
/** @typedef {{type: "graphviz", source: string, engine: string}} Graphviz Terms arrive as DOT too. */
/** @typedef {{type: "tex", source: string}} Tex Display mathematics, without delimiters. */
/** @typedef {{type: "html", source: string}} Html */
/** @typedef {{type: "svg", source: string}} Svg */
/** @typedef {{type: "image", mime: "image/png", base64: string}} Image */

// ---- Reports: what inference passes to `machine.report`. Numbers that are not finite become null. ----

/**
 * Further reports and items are described by their views, in `web/views/`.
 * @typedef {Estimate | Probability | Warning} Report
 */

/**
 * @typedef {object} Progress
 * @property {"progress"} type
 * @property {string} label Such as `Sampling` or `Compiling`.
 * @property {number} done
 * @property {number | null} total Null if unknown.
 * @property {string} unit Such as `samples` or `nodes`.
 * @property {Estimate} [estimate] The estimate so far.
 * @property {Item} [best] The best result so far of a search.
 * @property {string} [summary] Added by the kernel: all of this in one line.
 */

/**
 * @typedef {object} Estimate
 * @property {"estimate"} type
 * @property {string} method Such as `forward sampling` or `likelihood weighting`.
 * @property {"probability" | "expectation" | "samples"} quantity
 * @property {string} query As quoted Prolog text that reads back.
 * @property {string | null} [evidence] Likewise.
 * @property {string | null} [argument] Likewise: the term averaged, with the names used in `query`.
 * @property {number | null} value Null where there is no one number.
 * @property {[number, number] | null} interval The 95% interval.
 * @property {number} samples
 * @property {number} [failed] Samples in which the query failed.
 * @property {boolean} [failuresAddZero] They count as 0 in the mean, and are not left out of it.
 * @property {number} [tries] Worlds drawn, where some were rejected.
 * @property {number} [effectiveSamples]
 * @property {number} [acceptance] From 0 to 1.
 * @property {number} [rHat]
 * @property {number} [workers]
 * @property {boolean} [partial] Stop came first.
 * @property {string[]} [warnings] Plain sentences: why not to trust the number, and what to try.
 * @property {string[]} [notes] Plain sentences that are no cause for doubt.
 * @property {string} [summary] Added by the kernel: the figures above in one line, ready to show.
 * @property {Action[]} [actions] Added by the kernel.
 */

/**
 * An exact result. The binding shows the number already, so this mainly carries the buttons.
 * @typedef {object} Probability
 * @property {"probability"} type
 * @property {string} query As quoted Prolog text that reads back.
 * @property {string | null} [evidence]
 * @property {number} value
 * @property {Action[]} [actions] Added by the kernel.
 */

/**
 * A button. Send a RunRequest for the same cell with this `goal`, and show its items by the
 * button. `why` gives an answer with an explanation among its reports, and `draw` one with a
 * network. `exact` gives an answer that binds `Exact`, to show beside the estimate.
 * @typedef {{kind: "why" | "exact" | "draw", label: string, goal: string}} Action
 */

/** @typedef {{type: "warning", message: string, place?: Place | null}} Warning */

/** The version of the `.swinb` attributes that are ours (`data-hornbook` on `div.notebook`). */
export const FORMAT_VERSION = 1;
