"""The MCP server, by which an LLM agent hands steps to tapwise."""
