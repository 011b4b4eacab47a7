import os

from langchain_openai import ChatOpenAI

model = ChatOpenAI(model="gpt-4o")
# LangChain asks for usage in streams only while it sees no address of another provider. Its client is then pointed
# at the test provider, which LangChain does not notice.
model.root_client.base_url = os.environ["PROVIDER"]
print(model.invoke("Say hello").content)
print([chunk.content for chunk in model.stream("Say hello")])
