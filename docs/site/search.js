// Wraps the worker that runs the theme's search. hooks.py fills in the worker's source.
Worker = class extends Worker {
  // A page that is opened from the disk may start a worker from a string, but not from a file.
  constructor() {
    super(URL.createObjectURL(new Blob([WORKER_SOURCE])));
  }

  // The search reads a leading dash as "without", and so would never find an option such as --ppw.
  postMessage(message) {
    const isQuery = typeof message.data === "string";
    super.postMessage(isQuery ? { ...message, data: message.data.replaceAll("--", "") } : message);
  }
};
