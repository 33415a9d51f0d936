import { groupBy, unique } from "../../common/collections.js";
import { inert } from "../../common/wording.js";
import { explainFailure } from "./api.js";

/** What went wrong beside the review. It all becomes one warning, so that findings keep the other annotations. */
export class Mishaps {
  private readonly all: { loss: string; cause: string }[] = [];

  /** Both are whole sentences. */
  add(loss: string, cause: string): void {
    this.all.push({ loss, cause });
  }

  /** Runs a step that GitHub may refuse, and says whether it worked. */
  async attempt(loss: string, permission: string, step: () => Promise<void>): Promise<boolean> {
    try {
      await step();
      return true;
    } catch (error) {
      this.add(loss, explainFailure(error, permission));
      return false;
    }
  }

  get warning(): string | undefined {
    const paragraphs = Array.from(
      groupBy(this.all, (each) => each.cause),
      ([cause, mishaps]) => inert([...unique(mishaps.map((each) => each.loss)), cause].join(" ")),
    );
    return paragraphs.join("\n") || undefined;
  }
}
