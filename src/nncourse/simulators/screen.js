// Shows the frames that Python draws, and reports the pointer, the keys and the passing of time.

const HAS_OWN_KEYS = "input, select, textarea, [role=slider]";
const MOST_QUEUED = 500;
// Few, so that a busy kernel is left with no backlog. More than one, to hide the round trip.
const MOST_IN_FLIGHT = 2;

function makeChannel(model) {
  let queue = [];
  let inFlight = 0;
  const isFree = () => inFlight < MOST_IN_FLIGHT;

  function flush() {
    if (!isFree() || queue.length === 0) return;
    inFlight += 1;
    model.send({ events: queue });
    queue = [];
  }

  function release() {
    inFlight = Math.max(inFlight - 1, 0);
    flush();
  }

  model.on("msg:custom", release);
  return {
    isFree,
    report(event) {
      if (queue.length < MOST_QUEUED) queue.push(event);
      flush();
    },
  };
}

function showFrames(model, screen) {
  function show() {
    const focused = screen.contains(document.activeElement) && document.activeElement.dataset.action;
    screen.innerHTML = model.get("frame");
    if (!focused) return;
    const again = screen.querySelector(`[data-action="${CSS.escape(focused)}"]`);
    (again ?? screen).focus({ preventScroll: true });
  }
  model.on("change:frame", show);
  show();
  return () => model.off("change:frame", show);
}

function watchPointer(screen, report) {
  let dragged = null;
  let hovered = "";
  const nameAt = (event, kind) => event.target.closest(`[data-${kind}]`)?.dataset[kind] ?? "";

  function reportPlace(kind, event) {
    // The drawing is looked up afresh, since each frame replaces it.
    const drawing = screen.querySelector(`[data-surface="${CSS.escape(dragged)}"]`);
    if (!drawing) return;
    const toDrawing = drawing.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toDrawing);
    report({ kind, name: dragged, x, y, shift: event.shiftKey });
  }

  function hover(name) {
    if (name !== hovered) report({ kind: "hover", name });
    hovered = name;
  }

  function release(event) {
    if (dragged) reportPlace("up", event);
    dragged = null;
  }

  // Not "click": during play, the element that was pressed is gone before the release.
  screen.onpointerdown = (event) => {
    if (event.button !== 0) return;
    if (nameAt(event, "action")) return report({ kind: "action", name: nameAt(event, "action") });
    dragged = nameAt(event, "surface");
    if (!dragged) return;
    screen.setPointerCapture(event.pointerId);
    reportPlace("down", event);
  };
  screen.onpointermove = (event) =>
    dragged ? reportPlace("move", event) : hover(nameAt(event, "hover"));
  screen.onpointerleave = () => hover("");
  screen.onpointerup = release;
  screen.onpointercancel = release;
}

function watchKeys(model, screen, report) {
  function onKey(event) {
    const simulator = screen.closest(".nn-simulator");
    if (!simulator?.contains(event.target)) return;
    const forNotebook =
      event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key === "Enter");
    // Otherwise JupyterLab takes Enter, the arrows and the letters as commands on cells.
    simulator.toggleAttribute("data-lm-suppress-shortcuts", !forNotebook);
    if (forNotebook || event.target.matches(HAS_OWN_KEYS)) return;

    const presses = event.key === "Enter" || event.key === " ";
    if (presses && event.target.matches("button, summary")) return;
    if (presses && event.target.dataset.action) {
      report({ kind: "action", name: event.target.dataset.action });
    } else if (model.get("shortcuts").includes(event.key)) {
      report({ kind: "key", name: event.key, shift: event.shiftKey });
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }
  window.addEventListener("keydown", onKey, true);
  return () => window.removeEventListener("keydown", onKey, true);
}

// The clock lives in the view, so it dies with the cell's output.
function runClock(model, screen, channel) {
  let request = 0;
  let lastTick = -Infinity;

  function beat(now) {
    if (!model.get("playing")) return;
    request = requestAnimationFrame(beat);
    if (screen.isConnected && channel.isFree() && now - lastTick >= model.get("interval_ms")) {
      lastTick = now;
      channel.report({ kind: "tick" });
    }
  }

  function restart() {
    cancelAnimationFrame(request);
    request = requestAnimationFrame(beat);
  }

  model.on("change:playing", restart);
  restart();
  return () => {
    cancelAnimationFrame(request);
    model.off("change:playing", restart);
  };
}

function render({ model, el }) {
  const screen = document.createElement("div");
  screen.className = "nn-screen tex2jax_ignore mathjax_ignore";
  screen.tabIndex = 0;
  screen.setAttribute("role", "group");
  screen.setAttribute("aria-label", model.get("title"));
  el.append(screen);

  const channel = makeChannel(model);
  watchPointer(screen, channel.report);
  const cleanups = [
    showFrames(model, screen),
    watchKeys(model, screen, channel.report),
    runClock(model, screen, channel),
  ];
  return () => cleanups.forEach((cleanup) => cleanup());
}

export default { render };
