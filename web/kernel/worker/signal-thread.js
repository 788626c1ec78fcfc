/**
 * The thread behind `signals.js`. It is always idle, so it hears the page while Python computes.
 */

let token = "";
let currentCall = 0;
let stoppedUpTo = 0;

function revokeIfStopped() {
  if (currentCall <= stoppedUpTo) URL.revokeObjectURL(token);
}

/** The worker sends the page's port once, and then the number of each call that begins. */
self.onmessage = ({ data, ports: [page] }) => {
  if (page) return listenTo(page);
  URL.revokeObjectURL(token);
  token = URL.createObjectURL(new Blob());
  currentCall = data;
  revokeIfStopped();
  self.postMessage(token);
};

/** @param {MessagePort} page */
function listenTo(page) {
  page.onmessage = ({ data }) => {
    if (data.type === "ping") return page.postMessage("pong");
    stoppedUpTo = data.id;
    revokeIfStopped();
  };
}
