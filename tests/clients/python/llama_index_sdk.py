from llama_index.llms.openai import OpenAI

model = OpenAI(model="gpt-4o")
print(model.complete("Say hello").text)
print([chunk.delta for chunk in model.stream_complete("Say hello")])
