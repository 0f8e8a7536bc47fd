// Package fleet tests polite's stores with real processes and real Redis and Valkey servers,
// and measures them. The tests start their own servers, and those that need one
// skip if redis-server or valkey-server is not on the PATH.
package fleet
