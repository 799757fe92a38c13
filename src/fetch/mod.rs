//! HTTP, robots, politeness and the browser.
