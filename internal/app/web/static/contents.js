// The list of contents beside a label or a redline.

// A long list of contents would push the text off a narrow screen.
if (matchMedia("(max-width: 56rem)").matches) {
  for (const list of document.querySelectorAll("[data-wide-only]")) list.open = false;
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

const side = document.querySelector(".side");
if (side) {
  const links = new Map([...side.querySelectorAll("a")].map((link) => [document.getElementById(link.hash.slice(1)), link]));
  // A section too deep to be listed counts as part of the one before it.
  for (const section of document.querySelectorAll(".label > section")) {
    if (!links.has(section)) links.set(section, links.get(section.previousElementSibling));
  }
  const passing = new IntersectionObserver((entries) => {
    const link = links.get(entries.findLast((entry) => entry.isIntersecting)?.target);
    if (!link) return;
    side.querySelector("[aria-current]")?.removeAttribute("aria-current");
    link.ariaCurrent = "location";
    if (!side.matches(":hover, :focus-within")) side.scrollTop = link.offsetTop - side.clientHeight / 3;
  }, { rootMargin: "-5% 0px -88% 0px" });
  for (const section of links.keys()) if (section) passing.observe(section);
}
