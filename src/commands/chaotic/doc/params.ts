import { Arg, Flag } from "../../kernel/Param.js"

export const document = Arg.text("document", "The document's number (D-91), title or id")

export const sprintFlag = (help: string) => Flag.text("--sprint", `${help}: current, next, a name or a number`)
