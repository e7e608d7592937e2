// Starts the page. A file of its own, since the Content-Security-Policy allows no inline script.

try {
  const page = (await import(new URL("page.js", import.meta.url).href)) as { default: () => Promise<unknown> };
  await page.default();
} catch (error) {
  document.body.textContent = "Formwork could not be started. Reload the page to try again.";
  throw error;
}
