// Package stdio sets up the standard streams of the relay and the MCP server, through which every call passes.
package stdio
