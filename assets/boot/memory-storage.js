// Stands in for PyScript's IndexedDB maps. It awaits them unguarded, so blocked storage would stop
// the start-up, and nothing here needs to be stored.
export default class MemoryStorage extends Map {
  constructor(_name) {
    super();
  }
  async sync() {}
  async close() {}
}
