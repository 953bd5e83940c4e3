import { Arg, Flag } from "../../kernel/Param.js"

export const ritualName = Arg.text("ritual", "The ritual's name")

export const ticketFlag = Flag.text("--ticket", "The issue; without one, the sprint in limbo")
