Comment: Gate, sentinel and controller. Every state takes a job and gives a job, which holds ids and decisions only.
QueryLanguage: JSONata
StartAt: Which job?
States:
  Which job?:
    Type: Choice
    Choices:
      - Condition: "{% $states.input.kind = 'question' %}"
        Next: Controller step
      - Comment: A person decided after the execution that asked had ended.
        Condition: "{% $exists($states.input.decision) %}"
        Next: Gate decision
    Default: Read

  Read:
    Type: Task
    Resource: ${ReadingFunction}
    Retry: &retry
      - Comment: Trying again cannot mend these.
        ErrorEquals: [ConfigError, ConflictError, InvalidInputError, ModelsMissingError, NotFoundError]
        MaxAttempts: 0
      - ErrorEquals: [BusyError, Lambda.TooManyRequestsException]
        IntervalSeconds: 1
        BackoffRate: 2
        MaxDelaySeconds: 60
        MaxAttempts: 12
        JitterStrategy: FULL
      - ErrorEquals: [States.ALL]
        IntervalSeconds: 1
        BackoffRate: 2
        MaxAttempts: 2
    Catch: &catch
      - ErrorEquals: [States.ALL]
        Output: "{% {'job': $states.input, 'error': $states.errorOutput} %}"
        Next: Mark failed
    Next: Gate

  Gate:
    Type: Task
    Resource: ${GateFunction}
    Retry: *retry
    Catch: *catch
    Next: Gate decision

  Gate decision:
    Type: Choice
    Choices:
      - Condition: "{% $states.input.decision = 'accept' %}"
        Next: Index
      - Condition: "{% $states.input.decision = 'human_review' %}"
        Next: Review document
      - Condition: "{% $states.input.decision = 'reject' %}"
        Next: Rejected
    Default: Dropped

  Review document:
    Type: Task
    Resource: arn:${Partition}:states:::lambda:invoke.waitForTaskToken
    Arguments: &review
      FunctionName: ${ReviewFunction}
      Payload: "{% {'job': $states.input, 'token': $states.context.Task.Token, 'execution': $states.context.Execution.Name} %}"
    TimeoutSeconds: 1209600
    Retry: &review_retry
      - ErrorEquals: [States.Timeout]
        MaxAttempts: 0
      - ErrorEquals: [States.ALL]
        IntervalSeconds: 1
        BackoffRate: 2
        MaxAttempts: 5
    Catch: &review_catch
      - ErrorEquals: [States.Timeout]
        Next: Still waiting
      - ErrorEquals: [States.ALL]
        Output: "{% {'job': $states.input, 'error': $states.errorOutput} %}"
        Next: Mark failed
    Next: Gate decision

  Index:
    Type: Task
    Resource: ${IndexingFunction}
    Retry: *retry
    Catch: *catch
    Next: Indexed?

  Indexed?:
    Type: Choice
    Choices:
      - Condition: "{% $states.input.decision = 'dropped' %}"
        Next: Dropped
      - Condition: "{% $states.input.done %}"
        Next: Searchable
    Default: Index

  Controller step:
    Type: Task
    Resource: ${ControllerFunction}
    Retry: *retry
    Catch: *catch
    Next: Answered?

  Answered?:
    Type: Choice
    Choices:
      - Condition: "{% $states.input.done %}"
        Next: Answered
    Default: Controller step

  Mark failed:
    Comment: If this fails too, the scheduled sweep finds the job.
    Type: Task
    Resource: ${RecoveryFunction}
    Retry: *retry
    Next: Failed

  Searchable:
    Type: Succeed
  Answered:
    Type: Succeed
  Rejected:
    Type: Succeed
  Dropped:
    Comment: The upload was replaced or deleted on the way.
    Type: Succeed
  Still waiting:
    Comment: The review stays open, and its decision starts a new execution.
    Type: Succeed
  Failed:
    Type: Fail
    Error: JobFailed
