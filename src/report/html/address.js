// What is in view is written in the page's address, so that it can be sent on, and Back and Forward work.
//
// Nothing is drawn but from the address: a control only changes that.
//
//   problem                      which problem
//   find, show, tests, sort, page   the state of the grid
//   mistakes                     "all", to list more than the commonest
//   student, test, mistake       what the dialog shows

const NO_DIALOG = { student: null, test: null, mistake: null };

/** A key that is absent reads as null. */
function currentView() {
  return new URLSearchParams(location.hash.slice(1));
}

/** The present address with some keys changed. Null removes one. */
function addressWith(changes) {
  const view = currentView();
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) {
      view.delete(key);
    } else {
      view.set(key, value);
    }
  }
  return `#${view}`;
}

/** With `replaces`, Back skips the present view, as it should each letter of a search. */
function goTo(changes, { replaces = false } = {}) {
  const address = addressWith(changes);
  if (replaces) {
    history.replaceState(null, "", address);
  } else if (address !== `#${currentView()}`) {
    history.pushState(null, "", address);
  }
  window.dispatchEvent(new HashChangeEvent("hashchange"));
}

/** A real link, so that it can be copied. It changes only these keys of whatever is then in view. */
function link(changes, attributes, ...children) {
  function follow(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    goTo(changes);
  }
  return html("a", { href: addressWith(changes), click: follow, ...attributes }, children);
}

function linkToRow(row, ...children) {
  return link({ ...NO_DIALOG, student: row.key }, {}, children.length > 0 ? children : row.label);
}
