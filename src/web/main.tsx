import { QueryClientProvider } from "@tanstack/preact-query"
import { render } from "preact"
import { App } from "./App.js"
import { followLoginLink } from "./entry/loginLink.js"
import { queries } from "./tracker/queries.js"

const linkFailure = await followLoginLink()

render(
  <QueryClientProvider client={queries}>
    <App linkFailure={linkFailure} />
  </QueryClientProvider>,
  document.body
)
