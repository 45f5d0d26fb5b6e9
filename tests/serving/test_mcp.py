import asyncio
from uuid import uuid4

from mcp import Client, StdioServerParameters


def test_the_official_client_holds_a_conversation(command):
    clew, environment = command
    server = StdioServerParameters(
        command=clew, args=["--user", uuid4().hex, "mcp"], env=environment
    )

    async def talk():
        async with Client(server) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                assert not result.is_error, result.content
                return result.structured_content

            assert all(tool.output_schema for tool in (await client.list_tools()).tools)
            assert "(:Potter)-[:MADE]->(:Vase)" in (await call("describe_graph"))["relationships"]
            await call("ask", question="Who made Dawn Heron?")
            result = await call("ask", question="Who painted it?")
            assert result["answers"][0]["name"] == "Zoë Marchétti"
            assert not result["steps"] and (await call("explain", turn=result["turn"]))["steps"]
            assert (await call("feedback", turn=result["turn"], right=True))["event"]
            assert (await call("remember", statement="I live in Lyon."))["status"] == "noted"
            await call("ask", question="Forget where I live.")
            await call("remember", statement="Forget where I live.")
            assert (await call("ask", question="Where do I live?"))["answers"][0]["name"] == "Lyon"
            assert (await call("forget", about="where I live"))["facts"] == 1
            assert await call("cypher", query="RETURN 1 AS n") == {"rows": [{"n": 1}]}
            refused = await client.call_tool("cypher", {"query": "CREATE ()"})
            assert refused.is_error
            assert "would change" in refused.content[0].text

    asyncio.run(talk())
