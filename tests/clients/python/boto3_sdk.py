import json
import sys

import boto3

client = boto3.client("bedrock-runtime", "us-east-1", endpoint_url=sys.argv[1])
asked = {"modelId": "anthropic.claude-v2:1", "messages": [{"role": "user", "content": [{"text": "Say hello"}]}]}
print(client.converse(**asked)["output"]["message"]["content"][0]["text"])
print(list(client.converse_stream(**asked)["stream"]))
print(json.load(client.invoke_model(modelId=asked["modelId"], body='{"messages": []}')["body"]))
