// @ts-check
// The page's side of `browser.rs`. A lock is an entry that names its holder, so that it can be read
// at once. Each holder also has a Web Lock, which the browser ends however the tab does.

/** @param {string} lockPrefix */
(lockPrefix) => {
  // The last writes of a tab can arrive after the news that it has gone. One that closes in good
  // order removes its own locks, so only a crash costs this wait.
  const GRACE_MILLISECONDS = 3000;
  const id = `ns_backpack.tab:${crypto.getRandomValues(new Uint32Array(3)).join("-")}`;
  const { promise: left, leave } = untilLeft();
  const listeners = new AbortController();
  const storage = openStorage();
  /** @type {Set<string>} */
  const watched = new Set([id]);
  let onHidden = () => {};
  let showsLife = false;

  function untilLeft() {
    let leave = () => {};
    /** @type {Promise<void>} */
    const promise = new Promise((resolve) => (leave = resolve));
    return { promise, leave };
  }

  function openStorage() {
    try {
      return window.localStorage;
    } catch {
      return null;
    }
  }

  /** @param {string} prefix */
  function namesFrom(prefix) {
    return Object.keys(storage ?? {}).filter((name) => name.startsWith(prefix));
  }

  /** @param {string} tab */
  function removeLocksOf(tab) {
    for (const name of namesFrom(lockPrefix)) {
      if (storage?.getItem(name) === tab) storage.removeItem(name);
    }
  }

  /** @param {string} tab */
  async function isOpen(tab) {
    try {
      const { held = [], pending = [] } = await navigator.locks.query();
      return [...held, ...pending].some((lock) => lock.name === tab && lock.mode === "exclusive");
    } catch {
      // A browser that cannot tell must still take saves.
      return false;
    }
  }

  /**
   * Removes another tab's locks once it has gone. Resolves when it knows whether it has yet.
   * @param {string | null | undefined} tab
   */
  async function watch(tab) {
    if (!tab || watched.has(tab)) return;
    watched.add(tab);
    if (!(await isOpen(tab))) return removeLocksOf(tab);
    navigator.locks.request(tab, { mode: "shared" }, () => {
      setTimeout(() => removeLocksOf(tab), GRACE_MILLISECONDS);
    });
  }

  // Not before it is needed, since a page that has a Web Lock is left out of the back-forward cache.
  function showLife() {
    if (showsLife) return;
    showsLife = true;
    navigator.locks?.request(id, () => left).catch(() => {});
  }

  const { signal } = listeners;
  /** @param {StorageEvent} event */
  const onStorage = (event) => event.key?.startsWith(lockPrefix) && watch(event.newValue);
  /** @param {PageTransitionEvent} event */
  const onPageHide = (event) => {
    onHidden();
    if (!event.persisted) removeLocksOf(id);
  };
  window.addEventListener("storage", onStorage, { signal });
  window.addEventListener("pagehide", onPageHide, { signal });
  document.addEventListener("visibilitychange", () => document.hidden && onHidden(), { signal });

  const holders = new Set(namesFrom(lockPrefix).map((name) => storage?.getItem(name)));
  let hasClearedDeadLocks = holders.size === 0;
  Promise.all([...holders].map(watch)).then(() => (hasClearedDeadLocks = true));

  return {
    id: () => (storage ? id : null),
    hasClearedDeadLocks: () => hasClearedDeadLocks,
    /** @param {string} name */
    get: (name) => storage?.getItem(name) ?? null,
    /**
     * Gives "stored", or the name of the error.
     * @param {string} name
     * @param {string} text
     */
    set(name, text) {
      if (!storage) return null;
      try {
        if (name.startsWith(lockPrefix)) showLife();
        storage.setItem(name, text);
        return "stored";
      } catch (error) {
        return /** @type {Error} */ (error).name;
      }
    },
    /** @param {string} name */
    remove: (name) => storage?.removeItem(name),
    /** @param {string} prefix */
    namesAfter: (prefix) => JSON.stringify(namesFrom(prefix).map((it) => it.slice(prefix.length))),
    /** @param {(() => void) | null} callback */
    callWhenHidden(callback) {
      onHidden = () => callback?.();
    },
    leave() {
      listeners.abort();
      removeLocksOf(id);
      leave();
    },
  };
}
