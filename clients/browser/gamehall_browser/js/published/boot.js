// Starts the site in a published page, in place of the plain text that the page was written with.
// It is no module, because a browser loads none from a disk. There, or if a module fails, the plain text stays.

if (location.protocol !== "file:") {
  const { classList } = document.documentElement;
  classList.add("scripted");
  import("./start.js").catch((error) => {
    classList.remove("scripted");
    reportError(error);
  });
}
