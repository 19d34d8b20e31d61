// Reloads the page once the browser's login is no longer the one that the page was drawn for.

const EVERY_MS = 2000

export default function ({ data }) {
  async function check() {
    const answer = await fetch(data.address).catch(() => null) // a stopped server is no logout
    const ended = answer?.ok ? (await answer.text()) !== data.login : answer?.status === 401
    if (ended && window.occLoginTimer) location.reload()
  }
  function stop() {
    clearInterval(window.occLoginTimer)
    window.occLoginTimer = null
  }
  stop()
  window.occLoginTimer = setInterval(check, EVERY_MS)
  document.onvisibilitychange = check
  // The tab that logs out must be left to reach the provider's logout page.
  window.onbeforeunload = stop
}
