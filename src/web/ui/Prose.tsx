import { Markdown } from "./Markdown.js"

/** The body of an issue or a document. */
export const Prose = ({ text, none }: { readonly text: string | null; readonly none: string }) => (
  <div class="panel padded">{text ? <Markdown text={text} /> : <p class="quiet">{none}</p>}</div>
)
