import { Fact, Facts, MarkedText, TextBlock } from '@/components/ui';
import type { DetailProps, KindView } from './view';

function QuestionDetail({ request, proposal: { text, options = [] } }: DetailProps<'question'>) {
  const answer = request.votes.at(-1)?.answer;
  const showsOptions = request.status !== 'held' && options.length > 0;
  return (
    <div className="flex min-w-0 flex-col gap-4">
      <TextBlock text={text} prose />
      {(showsOptions || answer) && (
        <Facts>
          <Fact label="Options">{showsOptions && <MarkedText text={options.join(' · ')} />}</Fact>
          <Fact label="Answer">{answer && <MarkedText text={answer} />}</Fact>
        </Facts>
      )}
    </div>
  );
}

export const questionView: KindView<'question'> = {
  word: 'Question',
  preview: ({ text }) => ({ text, prose: true }),
  Detail: QuestionDetail,
};
